// Panics unwind through destructors, are caught, and are raised again.
use std::panic;

struct Noisy(String);

impl Drop for Noisy {
    fn drop(&mut self) {
        println!("drop {}, panicking: {}", self.0, std::thread::panicking());
    }
}

#[inline(never)]
fn descend(depth: usize, items: &[u32]) -> u32 {
    let _guard = Noisy(format!("level {depth}"));
    if depth == 0 {
        return items[3];
    }
    descend(depth - 1, items) + 1
}

fn main() {
    panic::set_hook(Box::new(|_| {}));
    for length in [5, 2] {
        let items: Vec<u32> = (0..length).collect();
        let outer = panic::catch_unwind(|| {
            let _guard = Noisy("outer".into());
            panic::catch_unwind(|| descend(2, &items)).unwrap_or_else(|e| panic::resume_unwind(e))
        });
        println!("{:?}", outer.map_err(|e| e.downcast_ref::<String>().cloned()));
    }
}
