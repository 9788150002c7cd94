//! Numbers as JavaScript rounds and writes them.

/// Up to here every whole number is exact.
pub const MAX_EXACT: f64 = (1_u64 << 53) as f64;
/// The most digits that `toFixed` takes.
pub const MAX_DIGITS: f64 = 100.0;
/// JavaScript writes numbers outside this range with an exponent.
const PLAIN: std::ops::Range<f64> = 1e-6..1e21;

/// As `String(number)`.
pub fn text(number: f64) -> String {
    if number == 0.0 {
        return "0".to_owned();
    }
    if number.is_infinite() {
        return format!("{}Infinity", sign(number));
    }
    if number.is_nan() || PLAIN.contains(&number.abs()) {
        return number.to_string();
    }

    let text = format!("{number:e}");
    if number.abs() < 1.0 {
        text
    } else {
        text.replace('e', "e+")
    }
}

/// `-` or nothing.
pub fn sign(number: f64) -> &'static str {
    if number < 0.0 { "-" } else { "" }
}

/// As `Math.round`: halves go up.
pub fn round(number: f64) -> f64 {
    let below = number.floor();

    if number - below >= 0.5 {
        below + 1.0
    } else {
        below
    }
}

/// As `toFixed`, which rounds the number as it is stored: 1.45 is a little less, and gives `1.4`.
pub fn to_fixed(number: f64, digits: u8) -> String {
    if !number.is_finite() || number.abs() >= PLAIN.end {
        return text(number);
    }

    let digits = usize::from(digits);
    let mut magnitude = number.abs();
    // Rust rounds an exact half to even, and JavaScript away from zero.
    if (magnitude * 2_f64.powi(digits as i32 + 1)) % 2.0 == 1.0 {
        magnitude = magnitude.next_up();
    }
    format!("{}{magnitude:.digits$}", sign(number))
}

/// How many parts `split` keeps. The limit wraps to 32 bits, so a negative one is no limit.
pub fn split_limit(limit: f64) -> usize {
    limit as i64 as u32 as usize
}

/// The magnitude of `number` as in `1,234.50`.
pub fn grouped(number: f64, digits: usize) -> String {
    // Moving the point in the text rounds 1.005 as it is written, not as it is stored.
    let Ok(scaled) = format!("{}e{digits}", number.abs()).parse::<f64>() else {
        return text(number.abs());
    };
    let all = format!("{:0>1$}", scaled.round(), digits + 1);
    let (whole, fraction) = all.split_at(all.len() - digits);

    let mut text = String::new();
    for (index, digit) in whole.char_indices() {
        if index > 0 && (whole.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    if digits > 0 {
        text.push('.');
        text.push_str(fraction);
    }
    text
}

/// Where `index` is among `length` things. A negative one counts from the end.
pub fn position(index: f64, length: usize) -> usize {
    if index <= -1.0 {
        length.saturating_sub(-index as usize)
    } else {
        length.min(index as usize)
    }
}
