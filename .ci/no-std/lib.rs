//! Builds only if the VM and its dependencies leave `std` out: two panic handlers are an error.
#![no_std]

pub use treeherd_vm::Crowd;

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    loop {}
}
