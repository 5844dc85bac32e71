//! Numbers as people read them.

/// Three significant digits; or, from 100 on, whole and with commas.
pub(super) fn number(value: f64) -> String {
    match value {
        _ if value.fract() == 0.0 || value >= 99.95 => grouped(value.round() as usize),
        9.995.. => format!("{value:.1}"),
        _ => format!("{value:.2}"),
    }
}

pub(super) fn grouped(count: usize) -> String {
    match count {
        0..1000 => count.to_string(),
        _ => format!("{},{:03}", grouped(count / 1000), count % 1000),
    }
}

pub(super) fn time(seconds: f64) -> String {
    let nanos = seconds * 1e9;
    let units = [(1e9, "s"), (1e6, "ms"), (1e3, "µs")];
    let (size, unit) =
        units.into_iter().find(|(size, _)| nanos >= size * 0.9995).unwrap_or((1.0, "ns"));
    // Rounding first keeps the error of a float from showing as `10.0` for `10`.
    format!("{} {unit}", number((nanos / size * 1e3).round() / 1e3))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_keep_three_digits() {
        let shown = [0.0, 0.514, 9.999, 16.0, 42.25001, 99.99, 1_002_003.4].map(number);
        assert_eq!(shown, ["0", "0.51", "10.0", "16", "42.3", "100", "1,002,003"]);
    }

    #[test]
    fn times_take_the_nearest_unit() {
        let shown = [2e-8, 9.999e-7, 1e-5, 0.0287, 2.5].map(time);
        assert_eq!(shown, ["20 ns", "1 µs", "10 µs", "28.7 ms", "2.50 s"]);
    }
}
