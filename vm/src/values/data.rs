//! The Rust types that stand for the language's.

use super::{Handle, Nanos, Raw, StringId, Type, Value, Variant};

/// A Rust type that keys and arguments can be read and written as.
///
/// | Language | Rust |
/// |---|---|
/// | `bool` | [`bool`] |
/// | `int`, `long` | [`i32`], [`i64`] |
/// | `float`, `double` | [`f32`], [`f64`] |
/// | `duration` | [`Nanos`] |
/// | `string` | [`StringId`] |
/// | `handle` | [`Handle`] |
/// | `vec2`, `vec3` | `[f32; 2]`, `[f32; 3]` |
/// | an enum | [`Variant`] |
/// | any, checked at each use | [`Value`] |
///
/// Other crates cannot implement it.
pub trait Data: Copy + Sealed {
    /// What to call this type in an error.
    #[doc(hidden)]
    const NAME: &'static str;

    /// Whether this Rust type can hold every value of `ty`.
    #[doc(hidden)]
    fn holds(ty: Type) -> bool;

    /// Whether this value may go where `ty` is declared, given that `holds(ty)`.
    #[doc(hidden)]
    #[inline]
    fn fits(self, _ty: Type) -> bool {
        true
    }

    /// What to call this value's type in an error.
    #[doc(hidden)]
    fn type_name(self) -> &'static str {
        Self::NAME
    }

    #[doc(hidden)]
    fn to_raw(self) -> Raw;

    #[doc(hidden)]
    fn from_raw(raw: Raw, ty: Type) -> Self;

    /// The values as they lie in a column, if they already do.
    #[doc(hidden)]
    #[inline]
    fn as_cells(_values: &[Self]) -> Option<Cells<'_>> {
        None
    }
}

/// A slice of values that can be copied in bulk.
pub enum Cells<'a> {
    /// One byte a value.
    Bools(&'a [bool]),
    /// The type's words, value after value.
    Words(&'a [u32]),
}

/// A [`Data`] type that stands for one type of the language.
pub trait Plain: Data {
    /// Reads `raw` as this type.
    fn read(raw: Raw) -> Self;
}

pub trait Sealed {}

/// Implements the conversions of each plain type, and through them those of [`Value`].
macro_rules! plain_data {
    ($($rust:ty, $variant:ident, $name:literal, $ty:pat, $write:expr, $read:expr $(, $cells:expr)?;)*) => {
        $(
            impl Sealed for $rust {}

            impl Plain for $rust {
                #[inline]
                fn read(raw: Raw) -> Self {
                    ($read as fn(Raw) -> Self)(raw)
                }
            }

            impl Data for $rust {
                const NAME: &'static str = $name;

                #[inline]
                fn holds(ty: Type) -> bool {
                    matches!(ty, $ty)
                }

                #[inline]
                fn to_raw(self) -> Raw {
                    ($write as fn(Self) -> Raw)(self)
                }

                #[inline]
                fn from_raw(raw: Raw, _: Type) -> Self {
                    Self::read(raw)
                }

                $(#[inline]
                fn as_cells(values: &[Self]) -> Option<Cells<'_>> {
                    $cells(values)
                })?
            }

            impl From<$rust> for Value {
                #[inline]
                fn from(value: $rust) -> Self {
                    Self::$variant(value)
                }
            }
        )*

        impl Sealed for Value {}

        impl Data for Value {
            const NAME: &'static str = "any type";

            #[inline]
            fn holds(_: Type) -> bool {
                true
            }

            #[inline]
            fn fits(self, ty: Type) -> bool {
                match self {
                    $(Self::$variant(_) => <$rust>::holds(ty),)*
                }
            }

            fn type_name(self) -> &'static str {
                match self {
                    $(Self::$variant(_) => $name,)*
                }
            }

            #[inline]
            fn to_raw(self) -> Raw {
                match self {
                    $(Self::$variant(value) => value.to_raw(),)*
                }
            }

            #[inline]
            fn from_raw(raw: Raw, ty: Type) -> Self {
                raw.to_value(ty)
            }
        }
    };
}

plain_data! {
    bool, Bool, "bool", Type::Bool, |v| Raw::from_word(v.into()), |r| r.low != 0, bools;
    i32, Int, "int", Type::Int, |v| Raw::from_word(v as u32), |r| r.word() as i32, narrow;
    f32, Float, "float", Type::Float,
        |v| Raw::from_word(v.to_bits()), |r| f32::from_bits(r.word()), narrow;
    i64, Long, "long", Type::Long, |v| Raw::from_long(v as u64), |r| r.low as i64, wide;
    f64, Double, "double", Type::Double,
        |v| Raw::from_long(v.to_bits()), |r| f64::from_bits(r.low), wide;
    Nanos, Duration, "duration", Type::Duration, |v| v.0.to_raw(), |r| Nanos(r.get());
    StringId, String, "string", Type::String, |v| Raw::from_word(v.0), |r| StringId(r.word());
    Handle, Handle, "handle", Type::Handle, |v| Raw::from_long(v.0), |r| Handle(r.low);
    [f32; 2], Vec2, "vec2", Type::Vec2,
        |v| Raw::load(&v.map(f32::to_bits)), |r| { let [x, y, _] = r.get(); [x, y] }, narrow;
    [f32; 3], Vec3, "vec3", Type::Vec3,
        |v| Raw::load(&v.map(f32::to_bits)), |r| r.words().map(f32::from_bits), narrow;
    Variant, Enum, "enum", Type::Enum(_), |v| Raw::from_word(v.0), |r| Variant(r.word());
}

fn bools(values: &[bool]) -> Option<Cells<'_>> {
    Some(Cells::Bools(values))
}

fn narrow<T: bytemuck::Pod>(values: &[T]) -> Option<Cells<'_>> {
    Some(Cells::Words(bytemuck::cast_slice(values)))
}

/// A column keeps the low word of a 64-bit value first.
fn wide<T: bytemuck::Pod>(values: &[T]) -> Option<Cells<'_>> {
    narrow(values).filter(|_| cfg!(target_endian = "little"))
}
