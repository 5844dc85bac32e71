//! `out` parameters with their types.

use core::marker::PhantomData;

use crate::{Call, Data, Error, Passing, Program, Value};

/// An `out` parameter of type `T`. It is good for any call of its leaf, so an action may keep it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Out<T>(usize, PhantomData<fn() -> T>);

impl<T: Data> Out<T> {
    /// The value of the key that was given for it, in a call that has arguments.
    #[inline]
    pub fn get(self, call: &Call<'_>) -> Result<T, Error> {
        call.arg(self.0)
    }

    /// Writes the key that was given for it, at once.
    #[inline]
    pub fn set(self, call: &mut Call<'_>, value: T) -> Result<(), Error> {
        call.set_out(self.0, value)
    }

    /// The same write, as an item for [`Crowd::finish_with`](crate::Crowd::finish_with).
    #[inline]
    pub fn with(self, program: &Program, value: T) -> Result<(usize, Value), Error> {
        Ok((self.0, program.encode(value)?))
    }
}

impl Call<'_> {
    /// The `out` parameter at `index`.
    #[inline]
    pub fn out<T: Data>(&self, index: usize) -> Result<Out<T>, Error> {
        self.check_param::<T>(index, Passing::Out, "out").map(|()| Out(index, PhantomData))
    }
}
