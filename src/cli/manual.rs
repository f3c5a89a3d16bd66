//! `claudegen completions` and `claudegen man`.

use super::failure::{Failure, Outcome};
use super::output;

/// Print tab completions for a shell
#[derive(Debug, clap::Args)]
#[command(before_help = "Example:\n  claudegen completions zsh > ~/.zfunc/_claudegen")]
pub struct CompletionsArgs {
    shell: clap_complete::Shell,
}

/// Print the man page
#[derive(Debug, clap::Args)]
#[command(before_help = "Example:\n  claudegen man > ~/.local/share/man/man1/claudegen.1")]
pub struct ManArgs {}

pub fn completions(args: &CompletionsArgs) -> Result<Outcome, Failure> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut super::command(), "claudegen", &mut script);
    output::result(String::from_utf8(script)?.trim_end());
    Ok(Outcome::Success)
}

/// One page, with a section for each command.
pub fn man() -> Result<Outcome, Failure> {
    let mut tree = super::command().disable_help_subcommand(true);
    let mut page = Vec::new();
    tree.build();
    let top = clap_mangen::Man::new(tree.clone());
    top.render_title(&mut page)?;
    top.render_name_section(&mut page)?;
    top.render_synopsis_section(&mut page)?;
    for command in tree
        .get_subcommands()
        .filter(|command| !command.is_hide_set())
    {
        let mut section = Vec::new();
        let man = clap_mangen::Man::new(command.clone());
        man.render_synopsis_section(&mut section)?;
        man.render_description_section(&mut section)?;
        man.render_options_section(&mut section)?;
        let section = String::from_utf8(section)?.replace("\n.SH ", "\n.SS ");
        page.extend(
            format!(
                ".SH \"CLAUDEGEN {}\"\n{section}",
                command.get_name().to_uppercase()
            )
            .bytes(),
        );
    }
    output::result(String::from_utf8(page)?.trim_end());
    Ok(Outcome::Success)
}
