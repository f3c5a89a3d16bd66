//! The names that skills or subagents answer to.

use rustc_hash::FxHashMap;

use crate::check::{Context, Diagnostic, Fix, Severity};
use crate::claude::client::listing::Entry;
use crate::claude::client::settings;
use crate::claude::project::Layout;
use crate::format::Span;
use crate::format::spelling;

pub(super) struct Names<'a> {
    entries: FxHashMap<&'a str, &'a Entry<'a>>,
    /// The plugins whose contents are known in full.
    plugins: Vec<&'a str>,
    has_unseen_plugins: bool,
}

impl<'a> Names<'a> {
    pub fn of(cx: &Context, entries: &'a [Entry<'a>]) -> Self {
        let loaded = || entries.iter().filter(|entry| entry.loads());
        let names = |entry: &'a Entry<'a>| {
            [&*entry.name, entry.short_name()]
                .into_iter()
                .chain(entry.alias.as_deref())
                .map(move |name| (name, entry))
        };
        let in_plugins = loaded().filter(|entry| entry.document.site.layout == Layout::Plugin);
        Self {
            entries: loaded().flat_map(names).collect(),
            plugins: in_plugins
                .filter_map(|entry| Some(entry.name.split_once(':')?.0))
                .collect(),
            has_unseen_plugins: settings::accepted(cx.setup)
                .any(|file| file.at(&["enabledPlugins"]).is_some()),
        }
    }

    pub fn find(&self, name: &str) -> Option<&'a Entry<'a>> {
        let unscoped = || {
            name.split_once(':')
                .filter(|(plugin, _)| self.plugins.contains(plugin))?
                .1
                .rsplit(':')
                .next()
        };
        self.entries
            .get(name)
            .or_else(|| self.entries.get(unscoped()?))
            .copied()
    }

    /// Whether the name could belong to a plugin that can't be seen from here.
    pub fn may_be_elsewhere(&self, name: &str) -> bool {
        match name.split_once(':') {
            Some((plugin, _)) => !self.plugins.contains(&plugin),
            None => self.has_unseen_plugins && self.nearest(name).is_none(),
        }
    }

    pub fn nearest(&self, name: &str) -> Option<&'a str> {
        let mut known: Vec<_> = self.entries.keys().copied().collect();
        known.sort_unstable();
        spelling::nearest(name, known)
    }

    /// Offers the name that was meant, with a fix if it stands at `span`.
    /// With none near, the finding is less sure.
    pub fn suggest(&self, found: &mut Diagnostic, name: &str, span: Option<&Span>) {
        let Some(meant) = self.nearest(name) else {
            found
                .severity(Severity::Warning)
                .help("add it, or remove the name");
            return;
        };
        found
            .help(format!("write `{meant}`"))
            .fix(span.map(|span| Fix::replace(span, meant).waking()));
        // `review-ui` may be the next one after `review-api`, but `Review` is a slip for `review`.
        if !meant.eq_ignore_ascii_case(name) {
            found.about_unwritten();
        }
    }
}
