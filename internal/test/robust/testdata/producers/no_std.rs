// With -C lto the module holds all that the program needs of core and alloc.
#![no_std]
#![no_main]
extern crate alloc;
use alloc::{format, vec::Vec};
use core::alloc::{GlobalAlloc, Layout};
use core::hint::{black_box, spin_loop};

#[link(name = "c")]
extern "C" {
    fn aligned_alloc(align: usize, size: usize) -> *mut u8;
    fn free(block: *mut u8);
    fn write(file: i32, bytes: *const u8, size: usize) -> isize;
    fn abort() -> !;
}

struct Malloc;
unsafe impl GlobalAlloc for Malloc {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 { aligned_alloc(layout.align(), layout.size()) }
    unsafe fn dealloc(&self, block: *mut u8, _: Layout) { free(block) }
}
#[global_allocator]
static ALLOCATOR: Malloc = Malloc;

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! { unsafe { abort() } }
#[no_mangle]
extern "C" fn rust_eh_personality() {}
#[no_mangle]
extern "C" fn _Unwind_Resume() {}

#[no_mangle]
extern "C" fn main() -> i32 {
    let (n, x) = black_box((i128::MAX / 3, -2.5e20f64));
    let mut list: Vec<i16> = (1..50).map(|i| (n / i) as i16).collect();
    list.sort();
    spin_loop();
    let text = format!("{:?} {:?} {} {} {} {:e}\n", list, n.checked_mul(4), n.saturating_mul(-5), x as i64, x as i128, n as f32);
    unsafe { write(1, text.as_ptr(), text.len()) };
    0
}
