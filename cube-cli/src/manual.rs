//! Manual pages in roff, made of the same definitions and texts as the help.

use clap::builder::StyledStr;
use clap::{Arg, Command};

use crate::legacy;

/// Every page as its name and its text: the program, each command, and each old tool.
pub(crate) fn pages(program: Command) -> Vec<(String, String)> {
    let mut program = program.disable_help_subcommand(true);
    program.build();
    let mut pages = Vec::new();
    let mut commands = vec![program];
    while let Some(mut command) = commands.pop() {
        pages.push(command_page(&mut command));
        commands.extend(shown_commands(&command).cloned());
    }
    pages.extend(legacy::TOOLS.iter().map(|(name, tool)| old_tool_page(name, tool.usage)));
    pages
}

fn command_page(command: &mut Command) -> (String, String) {
    let text = |styled: Option<&StyledStr>| styled.map(ToString::to_string).unwrap_or_default();
    let name = page_name(command);
    let mut page = Page::new(&name, &text(command.get_about()));
    page.synopsis(&command.render_usage().to_string());
    page.section("DESCRIPTION");
    page.help(&text(command.get_long_about().or(command.get_about())));

    let arguments = || command.get_arguments().filter(|argument| !argument.is_hide_set());
    for (heading, is_positional) in [("ARGUMENTS", true), ("OPTIONS", false)] {
        page.section(heading);
        for argument in arguments().filter(|argument| argument.is_positional() == is_positional) {
            page.argument(argument);
        }
    }
    page.section("COMMANDS");
    for below in shown_commands(command) {
        page.item(&format!("{}(1)", page_name(below)), &text(below.get_about()));
    }
    let after = text(command.get_after_long_help().or(command.get_after_help()));
    let (notes, examples) = after.split_once("Examples:\n").unwrap_or((&after, ""));
    page.section("NOTES");
    page.help(notes);
    page.section("EXAMPLES");
    page.help(examples);

    let native = name.strip_prefix("cube-");
    let old_names = legacy::TOOLS.iter().map(|(name, _)| *name);
    let related = old_names.filter(|old| native.is_none_or(|it| it == legacy::native_name(old)));
    page.see_also(native.map(|_| "cube").into_iter().chain(related));
    (name, page.text)
}

fn old_tool_page(name: &str, usage: &str) -> (String, String) {
    let native = legacy::native_name(name);
    let mut page =
        Page::new(name, &format!("the command cube {native}, with the old tool's flags"));
    let forms = usage.lines().take_while(|line| line.starts_with("Usage:") || is_form(line, name));
    let (synopsis, rest) = usage.split_at(forms.map(|line| line.len() + 1).sum());
    page.synopsis(synopsis);
    page.section("DESCRIPTION");
    page.help(&format!(
        "Under this name, cube takes the flags of the old tool and prints its layout.\n\n{rest}"
    ));
    page.see_also([format!("cube-{native}").as_str(), "cube"].into_iter());
    (name.to_owned(), page.text)
}

fn is_form(line: &str, name: &str) -> bool {
    line.starts_with(' ') && line.trim_start().starts_with(name)
}

fn shown_commands(command: &Command) -> impl Iterator<Item = &Command> {
    command.get_subcommands().filter(|below| !below.is_hide_set())
}

fn page_name(command: &Command) -> String {
    command.get_bin_name().unwrap_or(command.get_name()).replace(' ', "-")
}

struct Page {
    text: String,
    /// Waits for its section's first line, so that an empty section leaves no trace.
    heading: Option<&'static str>,
}

impl Page {
    fn new(name: &str, summary: &str) -> Self {
        let (title, version) = (escape(&name.to_uppercase()), env!("CARGO_PKG_VERSION"));
        let (name, summary) = (escape(name), escape(summary));
        let text = format!(
            ".TH {title} 1 \"\" \"cube-rs {version}\"\n.nh\n.ad l\n.SH NAME\n{name} \\- {summary}\n"
        );
        Self { text, heading: None }
    }

    fn section(&mut self, heading: &'static str) {
        self.heading = Some(heading);
    }

    fn push(&mut self, roff: &str) {
        if let Some(heading) = self.heading.take() {
            self.text += &format!(".SH {heading}\n");
        }
        self.text += roff;
        self.text.push('\n');
    }

    fn synopsis(&mut self, usage: &str) {
        self.section("SYNOPSIS");
        let forms = usage.lines().map(|line| escape(line.trim_start_matches("Usage:").trim()));
        self.push(&Vec::from_iter(forms).join("\n.br\n"));
    }

    fn item(&mut self, term: &str, meaning: &str) {
        self.push(&format!(".TP\n\\fB{}\\fR", escape(term)));
        meaning.lines().for_each(|line| self.push(&escape(line.trim())));
    }

    /// Running text, and indented tables in which two spaces part a term from its meaning.
    fn help(&mut self, help: &str) {
        let mut in_paragraph = false;
        for line in help.lines() {
            let (indent, words) = (line.len() - line.trim_start().len(), line.trim());
            if indent == 2 {
                let (term, meaning) = words.split_once("  ").unwrap_or((words, ""));
                self.item(term, meaning);
            } else if !words.is_empty() {
                if indent == 0 && !in_paragraph {
                    self.push(".PP");
                }
                self.push(&escape(words));
            }
            in_paragraph = indent == 0 && !words.is_empty();
        }
    }

    fn argument(&mut self, argument: &Arg) {
        let short = argument.get_short().filter(|_| argument.get_long().is_some());
        let short = short.map(|letter| format!("-{letter}, ")).unwrap_or_default();
        let help = argument.get_help().map(ToString::to_string).unwrap_or_default();
        let long_help = argument.get_long_help().map(ToString::to_string);
        self.item(&format!("{short}{argument}"), &long_help.unwrap_or(help));
        if !argument.get_action().takes_values() {
            return;
        }
        for default in argument.get_default_values() {
            self.push(&escape(&format!("[default: {}]", default.display())));
        }
        for value in argument.get_possible_values().iter().filter(|value| !value.is_hide_set()) {
            let meaning = value.get_help().map(|help| format!(": {help}")).unwrap_or_default();
            self.push(&format!(".br\n\\fI{}\\fR{}", escape(value.get_name()), escape(&meaning)));
        }
    }

    fn see_also<'a>(&mut self, names: impl Iterator<Item = &'a str>) {
        self.section("SEE ALSO");
        let names = names.map(|name| format!("\\fB{}\\fR(1)", escape(name)));
        self.push(&Vec::from_iter(names).join(",\n"));
    }
}

/// One line as roff that shows exactly these characters, so that an example can be copied.
fn escape(line: &str) -> String {
    let mut roff = String::from(if line.starts_with('.') { "\\&" } else { "" });
    for character in line.chars() {
        match character {
            '\\' => roff += "\\e",
            // A long list may break after a comma.
            ',' => roff += ",\\:",
            '-' => roff += "\\-",
            '\'' => roff += "\\(aq",
            '"' => roff += "\\(dq",
            '`' => roff += "\\(ga",
            '^' => roff += "\\(ha",
            '~' => roff += "\\(ti",
            ' '..='~' => roff.push(character),
            _ => roff += &format!("\\[u{:04X}]", u32::from(character)),
        }
    }
    roff
}

#[test]
fn text_cannot_become_a_request() {
    assert_eq!(escape(".so 'é\\n' -x"), r"\&.so \(aq\[u00E9]\en\(aq \-x");
}
