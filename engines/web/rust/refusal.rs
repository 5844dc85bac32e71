//! Why a call was refused.

use wasm_bindgen::JsValue;

/// It is thrown as a string, of which `src/owned.ts` makes a `TreeherdError`.
pub struct Refusal(pub String);

pub type Result<T> = std::result::Result<T, Refusal>;

impl<E: std::error::Error> From<E> for Refusal {
    fn from(error: E) -> Self {
        Self(error.to_string())
    }
}

impl From<Refusal> for JsValue {
    fn from(refusal: Refusal) -> Self {
        refusal.0.into()
    }
}

/// `number`, if it is whole and fits a `T`.
pub fn whole<T: TryFrom<i64>>(what: &str, number: f64) -> Result<T> {
    const MAX_SAFE_INTEGER: f64 = 9_007_199_254_740_991.0;
    let is_whole = number.fract() == 0.0 && number.abs() <= MAX_SAFE_INTEGER;
    let fitted = is_whole.then(|| T::try_from(number as i64).ok()).flatten();
    fitted.ok_or_else(|| Refusal(format!("{what} cannot be {number}")))
}
