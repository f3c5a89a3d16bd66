//! The table of how common each stem is.

use crate::language::table::{self, Key, Value};
use crate::{Result, read};

/// Each stem's two percentages, as the first bytes of its value.
pub fn table() -> Result<Vec<u8>> {
    let mut entries = Vec::new();
    let source = read("src/language/background.txt")?;
    for line in source.lines().filter(|line| !line.starts_with('#')) {
        let [stem, weight, usualness] = line.split(' ').collect::<Vec<_>>()[..] else {
            return Err(format!("background.txt: `{line}` must have three columns").into());
        };
        let mut value = Value::default();
        value[0] = weight.parse()?;
        value[1] = usualness.parse()?;
        entries.push((Key::EMPTY.text(stem), value));
    }
    Ok(table::build(&entries))
}
