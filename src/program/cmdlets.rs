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
        names: "get-content gc cat type import-csv get-filehash format-hex readalltext \
            readalllines readallbytes",
        parameters: "path",
        unix: &["cat"],
    },
    Cmdlet {
        names: "select-string sls",
        parameters: "pattern path",
        unix: &["grep", "-iE"],
    },
    Cmdlet {
        names: "set-content sc add-content ac out-file clear-content clc export-csv \
            export-clixml tee-object new-item ni writealltext writealllines \
            writeallbytes appendalltext",
        parameters: "path",
        unix: &["tee"],
    },
    Cmdlet {
        names: "invoke-webrequest iwr invoke-restmethod irm",
        parameters: "outfile",
        unix: &["tee"],
    },
    Cmdlet {
        names: "remove-item ri rm del erase rd rmdir delete",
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
        names: "set-location sl cd chdir push-location",
        parameters: "path",
        unix: &["cd"],
    },
    Cmdlet {
        names: "pop-location",
        parameters: "",
        unix: &["popd"],
    },
    Cmdlet {
        names: "write-output write-host write-error echo test-path get-item resolve-path \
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

/// The names that stand for the parameter `path`.
pub const PATH_PARAMETERS: &str = "path literalpath filepath";
/// The parameters that take no value.
pub const SWITCHES: &str = "force recurse append nonewline raw file directory wait nonewwindow \
    passthru notypeinformation simplematch casesensitive quiet whatif verbose name \
            usebasicparsing";
/// The cmdlets that pass on what is piped into them.
pub const PASSING: &str = "foreach-object foreach % where-object where ? sort-object select-object";

pub fn find(name: &str) -> Option<&'static Cmdlet> {
    CMDLETS.iter().find(|row| listed(row.names, name))
}
