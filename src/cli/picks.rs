//! The flags that pick among the proposals of `init` and `split`.

use super::failure::Failure;

#[derive(Debug, clap::Args)]
pub struct Picks {
    /// Take this proposal, even if it is in doubt; repeatable
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    accept: Vec<String>,

    /// Leave this proposal out; repeatable
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    skip: Vec<String>,
}

impl Picks {
    /// Whether the flags take the proposal. `None` if they don't name it.
    pub fn takes(&self, name: &str) -> Option<bool> {
        if self.skip.iter().any(|it| it == name) {
            Some(false)
        } else if self.accept.iter().any(|it| it == name) {
            Some(true)
        } else {
            None
        }
    }

    /// Refuses a name that is none of the proposals of `command`.
    pub fn require_known(
        &self,
        command: &str,
        is_known: impl Fn(&str) -> bool,
    ) -> Result<(), Failure> {
        let mut names = self.accept.iter().chain(&self.skip);
        match names.find(|name| !is_known(name)) {
            Some(name) => Err(Failure::misuse(format!(
                "no proposal is called `{name}`; `claudegen {command} --dry-run` lists them"
            ))),
            None => Ok(()),
        }
    }
}
