//! What a call of `jq` reads.

/// Options that take further arguments, and how many.
const OPTIONS: &[(&str, usize)] = &[
    ("--arg", 2),
    ("--argjson", 2),
    ("--slurpfile", 2),
    ("--rawfile", 2),
    ("--indent", 1),
];

pub struct Call<'a> {
    pub filter: &'a str,
    pub reads_stdin: bool,
}

impl<'a> Call<'a> {
    pub fn parse(arguments: &'a [String]) -> Option<Self> {
        let mut operands = Vec::new();
        let mut has_no_input = false;
        let mut rest = arguments.iter();
        while let Some(argument) = rest.next() {
            if let Some((_, count)) = OPTIONS.iter().find(|(option, _)| option == argument) {
                rest.nth(count - 1);
            } else if let Some(flags) = argument.strip_prefix('-') {
                has_no_input |=
                    flags == "-null-input" || (!flags.starts_with('-') && flags.contains('n'));
            } else {
                operands.push(argument.as_str());
            }
        }
        Some(Self {
            filter: operands.first()?,
            reads_stdin: !has_no_input && operands.len() == 1,
        })
    }

    /// The paths read from the top of the input, without their first dot. After a `|`, paths start
    /// elsewhere, unless it follows a `select`.
    pub fn paths(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let stages = self.filter.split_inclusive('|');
        let selecting = stages.clone().take_while(|it| {
            it.trim().starts_with("select(") && it.trim_end_matches([' ', '|']).ends_with(')')
        });
        let length = stages.take(selecting.count() + 1).map(str::len).sum();
        let head = &self.filter[..length];
        let words = head
            .split(|c: char| c.is_whitespace() || "(,:/=".contains(c))
            .filter_map(|word| word.strip_prefix('.'));
        let paths = words.filter_map(|path| {
            path.split(|c: char| !c.is_ascii_alphanumeric() && !"_.".contains(c))
                .next()
        });
        paths.filter(|path| !path.is_empty())
    }
}
