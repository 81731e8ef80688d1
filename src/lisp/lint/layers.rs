//! Holds the library to its layers and exports.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Definition;
use crate::lisp::library::{self, Entry, Exports, Library};
use crate::lisp::{ListExt, Result, Symbol, ValueExt};

/// A definition, by its place in memory.
type Identity = *const Entry;

/// What is wrong with the exports, whether or not the folders have an order.
pub(super) fn export_problems(library: &Library) -> Vec<String> {
    let mut problems = Vec::new();
    for form in library.declarations("defexports") {
        let mut report = |problem: String| problems.push(format!("{}: {problem}", form.place()));
        if form.name != form.folder {
            report(format!("these are the exports of {}, not of {}", form.folder, form.name));
        }
        match form.exports() {
            Ok(Exports { public, shared, commands }) => {
                for name in public.iter().chain(&shared).chain(&commands) {
                    let is_own = library.exported(name).is_some_and(|entry| entry.folder == form.folder);
                    if !is_own && !Symbol::intern(name).is_primitive.get() {
                        report(format!("{name} is exported, but {} does not define it", form.folder));
                    }
                }
            }
            Err(error) => problems.push(error.message()),
        }
    }
    problems
}

/// Each hook needs one answer that takes the same arguments.
pub(super) fn hook_problems(library: &Library) -> Vec<String> {
    let with_head = |head| library.entries.iter().filter(move |entry: &&Entry| entry.head == head);
    let parameters = |entry: &Entry| Some(entry.read().ok()?.value.as_list()?.after(2).first().as_list()?.length());
    let mut problems = Vec::new();
    for hook in with_head("defhook") {
        let count = with_head("defanswer").filter(|answer| answer.name == hook.name).count();
        if count != 1 {
            problems.push(format!("{}: the hook {} needs one answer, and has {count}", hook.place(), hook.name));
        }
    }
    for answer in with_head("defanswer") {
        let problem = match library.entry(answer.name).filter(|hook| hook.head == "defhook") {
            None => "answers no hook",
            Some(hook) if parameters(hook) != parameters(answer) => "does not have the parameters of its hook",
            Some(_) => continue,
        };
        problems.push(format!("{}: {} {problem}", answer.place(), answer.name));
    }
    problems
}

/// What goes against the order of the folders, if they have one.
pub(super) fn layer_problems(library: &Library, definitions: &[Definition]) -> Result<Vec<String>> {
    let Some(order) = library.declarations("deflayers").next() else { return Ok(Vec::new()) };
    let layers = Layers::new(library, order)?;
    let mut problems = layers.folder_problems(order);
    for definition in definitions {
        layers.check_uses(definition, &mut problems);
    }
    problems.extend(layers.needless(definitions));
    Ok(problems)
}

struct Layers<'a> {
    library: &'a Library,
    ranks: FxHashMap<String, usize>,
    shared: FxHashSet<Identity>,
    commands: FxHashSet<Identity>,
}

fn is_public(entry: &Entry) -> bool {
    library::is_public(&entry.names()[0])
}

impl<'a> Layers<'a> {
    fn new(library: &'a Library, order: &Entry) -> Result<Layers<'a>> {
        let listed = |list: fn(Exports) -> Vec<String>| {
            let names = library.declarations("defexports").flat_map(Entry::exports).flat_map(list);
            names.filter_map(|name| library.exported(&name).map(std::ptr::from_ref)).collect()
        };
        let ranks = order.layers()?.into_iter().zip(0..).collect();
        Ok(Layers {
            library,
            ranks,
            shared: listed(|exports| exports.shared),
            commands: listed(|exports| exports.commands),
        })
    }

    fn is_later(&self, folder: &str, other: &str) -> bool {
        self.ranks.get(folder).zip(self.ranks.get(other)).is_some_and(|(rank, other)| rank > other)
    }

    fn folder_problems(&self, order: &Entry) -> Vec<String> {
        let folders: FxHashSet<&str> = self.library.entries.iter().map(|entry| entry.folder).collect();
        let missing = folders.iter().filter(|folder| !self.ranks.contains_key(**folder));
        let empty = self.ranks.keys().filter(|folder| !folders.contains(folder.as_str()));
        let mut problems: Vec<String> = missing
            .map(|folder| format!("{}: the folder \"{folder}\" is not among the layers", order.place()))
            .chain(empty.map(|folder| format!("{}: the layer {folder} defines nothing", order.place())))
            .collect();
        problems.sort();
        problems
    }

    fn check_uses(&self, Definition { entry, uses, .. }: &Definition, problems: &mut Vec<String>) {
        if let Some(hook) = self.library.entry(entry.name).filter(|_| entry.head == "defanswer")
            && !self.is_later(entry.folder, hook.folder)
        {
            problems.push(format!(
                "{}: {} must be answered in a layer after {}",
                entry.place(),
                entry.name,
                hook.folder
            ));
        }
        for (name, line) in uses {
            let Some(used) = self.library.entry(name).filter(|used| used.folder != entry.folder) else { continue };
            let problem = if self.is_later(used.folder, entry.folder) {
                "of the later layer"
            } else if !self.shared.contains(&std::ptr::from_ref(used)) && !is_public(used) && name != entry.name {
                "which is private to"
            } else {
                continue;
            };
            problems.push(format!("{}:{line}: {} uses {name}, {problem} {}", entry.file, entry.name, used.folder));
        }
    }

    /// The internal definitions that nothing uses, and the shared ones that no other folder does.
    fn needless(&self, definitions: &[Definition]) -> Vec<String> {
        let (mut used, mut used_elsewhere) = (self.commands.clone(), FxHashSet::<Identity>::default());
        for Definition { entry, uses, quoted } in definitions {
            let others = |name: &String| self.library.entry(name).filter(|other| other.name != entry.name);
            // A quoted name may be looked up when the program runs.
            used.extend(quoted.iter().filter_map(others).map(std::ptr::from_ref));
            for other in uses.iter().filter_map(|(name, _)| others(name)) {
                used.insert(other);
                used_elsewhere.extend((other.folder != entry.folder).then_some(std::ptr::from_ref(other)));
            }
        }
        let problem = |entry: &Entry| match std::ptr::from_ref(entry) {
            _ if entry.head == "defanswer" => None,
            identity if !used.contains(&identity) && !is_public(entry) => Some("is internal, and nothing uses it"),
            identity if self.shared.contains(&identity) && !used_elsewhere.contains(&identity) => {
                Some("is shared, but no other folder uses it")
            }
            _ => None,
        };
        let describe = |entry: &Entry| Some(format!("{}: {} {}", entry.place(), entry.name, problem(entry)?));
        self.library.entries.iter().filter_map(describe).collect()
    }
}
