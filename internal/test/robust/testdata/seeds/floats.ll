define double @f(ptr %p, float %a, double %b, i32 %n) {
  %w = fpext float %a to double
  %s = fadd double %w, %b
  %i = uitofp i32 %n to double
  %m = fmul fast double %s, %i
  %k = fcmp ult double %m, %b
  %g = fneg double %m
  %r = select i1 %k, double %g, double %b
  %t = fptosi double %r to i16
  store i16 %t, ptr %p
  %u = call double @llvm.copysign(double %r, double %s)
  %v = call double @llvm.minnum(double %u, double %i)
  ret double %v
}
