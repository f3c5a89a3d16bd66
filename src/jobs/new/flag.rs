//! The flags of `new` that each kind takes.

use super::Opt;
use super::fields::NAME;
use crate::claude::facts::field::{Field, Type};
use crate::claude::facts::{Kind, fields};

const SERVER_PURPOSE: Field = Field::new("description", Type::Text, "What the server is for");
const WORKFLOW_PURPOSE: Field = Field::new(
    "description",
    Type::Text,
    "What it does; Claude Code lists it by this",
);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flag {
    /// It steers the generator.
    Option(Opt),
    /// It sets a field of the file.
    Field(&'static Field),
}

impl Flag {
    /// Every flag of a kind: its options, then its fields. The name is an argument of its own.
    pub fn all(kind: Kind) -> impl Iterator<Item = Self> {
        // These two have no such field. It goes into the server's skill, and into the script.
        let purpose = match kind {
            Kind::Mcp => Some(&SERVER_PURPOSE),
            Kind::Workflow => Some(&WORKFLOW_PURPOSE),
            _ => None,
        };
        let fields = fields::of(kind)
            .iter()
            .filter(|field| field.key != NAME.key);
        let options = Opt::of(kind).into_iter().map(Self::Option);
        options.chain(purpose.into_iter().chain(fields).map(Self::Field))
    }

    pub fn named(kind: Kind, name: &str) -> Option<Self> {
        Self::all(kind).find(|flag| flag.name() == name)
    }

    /// Its key, type and help.
    pub fn row(self) -> Field {
        match self {
            Self::Option(option) => option.row(),
            Self::Field(field) => *field,
        }
    }

    /// As it is typed, without its dashes.
    pub fn name(self) -> String {
        self.row().flag()
    }
}

impl From<Opt> for Flag {
    fn from(option: Opt) -> Self {
        Self::Option(option)
    }
}

impl From<&'static Field> for Flag {
    fn from(field: &'static Field) -> Self {
        Self::Field(field)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::jobs::new::Request;

    #[test]
    fn each_option_keeps_its_own_value() {
        for kind in Kind::ALL {
            for flag in Opt::of(kind).into_iter().map(Flag::Option) {
                let mut request = Request::new(kind);
                request.set(flag, vec!["true".to_owned()]).unwrap();
                assert_eq!(request.typed(flag), ["true"]);
                assert_eq!(Vec::from_iter(request.given()), [flag]);
            }
        }
    }
}
