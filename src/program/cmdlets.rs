//! PowerShell's common cmdlets, by the Unix command that does the same to files.

use super::options::listed;

pub struct Cmdlet {
    /// With its aliases, in lower case.
    names: &'static str,
    /// The parameters that its operands fill, in order.
    pub parameters: &'static str,
    /// The command that does the same when it is given those parameters' values.
    pub unix: &'static [&'static str],
}

const CMDLETS: &[Cmdlet] = &[
    Cmdlet {
        names: "readalltext readalllines readallbytes get-content gc cat type import-csv ipcsv \
            get-filehash format-hex fhx",
        parameters: "path",
        unix: &["cat"],
    },
    Cmdlet {
        names: "select-string sls",
        parameters: "pattern path",
        unix: &["grep", "-iE"],
    },
    Cmdlet {
        names: "writealltext writealllines writeallbytes appendalltext set-content sc \
            add-content ac out-file clear-content clc export-csv epcsv export-clixml tee-object \
            new-item ni",
        parameters: "path",
        unix: &["tee"],
    },
    Cmdlet {
        names: "invoke-webrequest iwr invoke-restmethod irm",
        parameters: "outfile",
        unix: &["tee"],
    },
    Cmdlet {
        names: "delete remove-item ri rm del erase rd rmdir",
        parameters: "path",
        unix: &["rm", "-r"],
    },
    Cmdlet {
        names: "copy-item cpi copy cp",
        parameters: "path destination",
        unix: &["cp", "-r"],
    },
    Cmdlet {
        names: "move-item mi move mv",
        parameters: "path destination",
        unix: &["mv"],
    },
    Cmdlet {
        names: "rename-item rni ren",
        parameters: "path",
        unix: &["rm", "-r"],
    },
    Cmdlet {
        names: "set-location sl cd chdir push-location pushd",
        parameters: "path",
        unix: &["cd"],
    },
    Cmdlet {
        names: "pop-location popd",
        parameters: "",
        unix: &["popd"],
    },
    Cmdlet {
        names: "write-output echo write-host write-error test-path get-item resolve-path \
            get-command",
        parameters: "path",
        unix: &["echo"],
    },
    Cmdlet {
        names: "start-process saps start",
        parameters: "path argumentlist",
        unix: &["eval"],
    },
];

/// The other names of the parameter `path`.
const PATH_ALIASES: &str = "literalpath filepath pspath lp";
/// The parameters that take a value. The first that a shortened name fits is the one meant.
const VALUED: &str = "path literalpath filepath pspath lp destination pattern value filter \
    include exclude encoding itemtype name newname outfile uri argumentlist erroraction ea \
    warningaction wa inputobject totalcount tail depth method headers body context";
/// The parameters that take no value.
const SWITCHES: &str = "recurse force whatif wi confirm cf append nonewline noclobber raw wait \
    nonewwindow passthru notypeinformation simplematch casesensitive notmatch allmatches list \
    quiet verbose debug usebasicparsing container unique descending";
/// The cmdlet that lists a folder, and the switches that only it has.
pub const LISTING: &str = "get-childitem gci ls dir";
const LISTING_SWITCHES: &str = "name file directory hidden readonly system followsymlink";
/// The cmdlets that pass on what is piped into them.
pub const PASSING: &str = "foreach-object foreach % where-object where ? sort-object select-object";

pub fn find(name: &str) -> Option<&'static Cmdlet> {
    CMDLETS.iter().find(|row| listed(row.names, name))
}

/// A parameter of a cmdlet.
pub struct Parameter {
    /// In full, in lower case and without the dash.
    pub name: String,
    pub is_switch: bool,
}

impl Parameter {
    /// PowerShell takes a parameter's name in any case, and any start of it: `-rec`, `-Fo`.
    pub fn named(cmdlet: &str, typed: &str) -> Self {
        let typed = typed.to_lowercase();
        let own = if listed(LISTING, cmdlet) {
            LISTING_SWITCHES
        } else {
            ""
        };
        let known = || {
            [VALUED, SWITCHES, own]
                .into_iter()
                .flat_map(str::split_whitespace)
        };
        // A lone `-f` is meant as `-Force`, as in other shells.
        let start = if typed == "f" { "fo" } else { &typed };
        let name = known()
            .find(|name| *name == typed)
            .or_else(|| known().find(|name| name.starts_with(start)))
            .unwrap_or(&typed);
        let is_short = name.len() <= 2 && !listed(VALUED, name);
        Self {
            is_switch: listed(SWITCHES, name) || listed(own, name) || is_short,
            name: match name {
                "wi" => "whatif",
                _ if listed(PATH_ALIASES, name) => "path",
                _ => name,
            }
            .to_owned(),
        }
    }
}

/// The cmdlet that a name in lower case stands for. In a row, aliases follow their cmdlet.
pub fn full_name(name: &str) -> Option<&'static str> {
    let mut full = None;
    for entry in find(name)?.names.split(' ') {
        if entry.contains('-') {
            full = Some(entry);
        }
        if entry == name {
            break;
        }
    }
    full
}
