//! The value of `-g`.

use cube_analysis::score::{Criteria, RegionType};

use crate::{Error, Result};

pub(super) fn parse(text: &str) -> Result<Criteria> {
    let mut criteria = Criteria::default();
    if text.trim().eq_ignore_ascii_case("all") {
        criteria.takes_all = true;
        return Ok(criteria);
    }
    for pair in text.to_lowercase().replace(' ', "").split(',').filter(|pair| !pair.is_empty()) {
        let wrong = |wanted: &str| Error::usage(format_args!("-g cannot take '{pair}': {wanted}"));
        let (key, value) =
            pair.split_once('=').ok_or_else(|| wrong("expected KEY=VALUE, or `all` alone"))?;
        let number = |most: f64, wanted: &str| {
            value.parse().ok().filter(|x| (0.0..=most).contains(x)).ok_or_else(|| wrong(wanted))
        };
        let amount = || number(f64::INFINITY, "expected a number that is not negative");
        match key {
            "bufferpercent" => criteria.min_percent = number(100.0, "expected 0 to 100")?,
            "bufferabsolute" => criteria.min_mebibytes = amount()?,
            "timepervisit" => criteria.max_microseconds_per_visit = amount()?,
            "visits" => criteria.min_visits = amount()?.ceil() as u64,
            "type" => {
                criteria.types = match value {
                    "usr" => &[RegionType::User],
                    "com" => &[RegionType::Communicating],
                    "both" => &[RegionType::User, RegionType::Communicating],
                    _ => return Err(wrong("expected usr, com or both")),
                }
            }
            _ => {
                let keys =
                    "the keys are bufferpercent, bufferabsolute, timepervisit, visits and type";
                return Err(wrong(keys));
            }
        }
    }
    Ok(criteria)
}
