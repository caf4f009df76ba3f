; rint, nearbyint and lrint follow the rounding mode. The other roundings do not, and zero converts to +0.

define void @each_rint(ptr %d, ptr %f) {
  %d0 = load double, ptr %d
  %d1 = call double @llvm.rint(double %d0)
  store double %d1, ptr %d
  %dv = getelementptr double, ptr %d, i64 1
  %d2 = load <8 x double>, ptr %dv, align 4
  %d3 = call <8 x double> @llvm.rint(<8 x double> %d2)
  store <8 x double> %d3, ptr %dv, align 4
  %f0 = load float, ptr %f
  %f1 = call float @llvm.rint(float %f0)
  store float %f1, ptr %f
  %fv = getelementptr float, ptr %f, i64 1
  %f2 = load <16 x float>, ptr %fv, align 4
  %f3 = call <16 x float> @llvm.rint(<16 x float> %f2)
  store <16 x float> %f3, ptr %fv, align 4
  ret void
}

define void @each_nearbyint(ptr %d, ptr %f) {
  %d0 = load double, ptr %d
  %d1 = call double @llvm.nearbyint(double %d0)
  store double %d1, ptr %d
  %dv = getelementptr double, ptr %d, i64 1
  %d2 = load <8 x double>, ptr %dv, align 4
  %d3 = call <8 x double> @llvm.nearbyint(<8 x double> %d2)
  store <8 x double> %d3, ptr %dv, align 4
  %f0 = load float, ptr %f
  %f1 = call float @llvm.nearbyint(float %f0)
  store float %f1, ptr %f
  %fv = getelementptr float, ptr %f, i64 1
  %f2 = load <16 x float>, ptr %fv, align 4
  %f3 = call <16 x float> @llvm.nearbyint(<16 x float> %f2)
  store <16 x float> %f3, ptr %fv, align 4
  ret void
}

define void @each_roundeven(ptr %d, ptr %f) {
  %d0 = load double, ptr %d
  %d1 = call double @llvm.roundeven(double %d0)
  store double %d1, ptr %d
  %dv = getelementptr double, ptr %d, i64 1
  %d2 = load <8 x double>, ptr %dv, align 4
  %d3 = call <8 x double> @llvm.roundeven(<8 x double> %d2)
  store <8 x double> %d3, ptr %dv, align 4
  %f0 = load float, ptr %f
  %f1 = call float @llvm.roundeven(float %f0)
  store float %f1, ptr %f
  %fv = getelementptr float, ptr %f, i64 1
  %f2 = load <16 x float>, ptr %fv, align 4
  %f3 = call <16 x float> @llvm.roundeven(<16 x float> %f2)
  store <16 x float> %f3, ptr %fv, align 4
  ret void
}

define void @each_floor(ptr %d, ptr %f) {
  %d0 = load double, ptr %d
  %d1 = call double @llvm.floor(double %d0)
  store double %d1, ptr %d
  %dv = getelementptr double, ptr %d, i64 1
  %d2 = load <8 x double>, ptr %dv, align 4
  %d3 = call <8 x double> @llvm.floor(<8 x double> %d2)
  store <8 x double> %d3, ptr %dv, align 4
  %f0 = load float, ptr %f
  %f1 = call float @llvm.floor(float %f0)
  store float %f1, ptr %f
  %fv = getelementptr float, ptr %f, i64 1
  %f2 = load <16 x float>, ptr %fv, align 4
  %f3 = call <16 x float> @llvm.floor(<16 x float> %f2)
  store <16 x float> %f3, ptr %fv, align 4
  ret void
}

define void @each_ceil(ptr %d, ptr %f) {
  %d0 = load double, ptr %d
  %d1 = call double @llvm.ceil(double %d0)
  store double %d1, ptr %d
  %dv = getelementptr double, ptr %d, i64 1
  %d2 = load <8 x double>, ptr %dv, align 4
  %d3 = call <8 x double> @llvm.ceil(<8 x double> %d2)
  store <8 x double> %d3, ptr %dv, align 4
  %f0 = load float, ptr %f
  %f1 = call float @llvm.ceil(float %f0)
  store float %f1, ptr %f
  %fv = getelementptr float, ptr %f, i64 1
  %f2 = load <16 x float>, ptr %fv, align 4
  %f3 = call <16 x float> @llvm.ceil(<16 x float> %f2)
  store <16 x float> %f3, ptr %fv, align 4
  ret void
}

define void @each_trunc(ptr %d, ptr %f) {
  %d0 = load double, ptr %d
  %d1 = call double @llvm.trunc(double %d0)
  store double %d1, ptr %d
  %dv = getelementptr double, ptr %d, i64 1
  %d2 = load <8 x double>, ptr %dv, align 4
  %d3 = call <8 x double> @llvm.trunc(<8 x double> %d2)
  store <8 x double> %d3, ptr %dv, align 4
  %f0 = load float, ptr %f
  %f1 = call float @llvm.trunc(float %f0)
  store float %f1, ptr %f
  %fv = getelementptr float, ptr %f, i64 1
  %f2 = load <16 x float>, ptr %fv, align 4
  %f3 = call <16 x float> @llvm.trunc(<16 x float> %f2)
  store <16 x float> %f3, ptr %fv, align 4
  ret void
}

define i64 @to_long(double %x) {
  %r = call i64 @llvm.lrint.i64.f64(double %x)
  ret i64 %r
}

define void @from_longs(ptr %in, ptr %out) {
  %x = load <2 x i64>, ptr %in, align 8
  %r = sitofp <2 x i64> %x to <2 x double>
  store <2 x double> %r, ptr %out, align 8
  ret void
}
