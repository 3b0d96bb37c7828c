//! Holds the page's `api.ts` to the routes and their types.

use std::collections::BTreeMap;

use ts_rs::{Config, TS, TypeVisitor};

#[derive(Default)]
pub struct Types {
    declarations: BTreeMap<String, String>,
    routes: Vec<String>,
}

fn config() -> Config {
    Config::new().with_large_int("number")
}

impl Types {
    pub fn add<I: TS + 'static, O: TS + 'static>(&mut self, route: &str) {
        let [input, output] = [I::name(&config()), O::name(&config())];
        self.routes
            .push(format!("  \"{route}\": [{input}, {output}];\n"));
        self.visit::<(I, O)>();
    }
}

impl TypeVisitor for Types {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if T::output_path().is_some()
            && self
                .declarations
                .insert(T::ident(&config()), T::decl(&config()))
                .is_some()
        {
            return;
        }
        T::visit_generics(self);
        T::visit_dependencies(self);
    }
}

#[test]
fn the_pages_types_are_the_servers() {
    let types = crate::routes::all().types;
    let mut text = String::from(
        "// Generated from the server's routes, whose Rust types explain each field.\n\n",
    );
    for declaration in types.declarations.values() {
        let is_comment = |line: &&str| {
            ["/**", "*"]
                .iter()
                .any(|start| line.trim().starts_with(start))
        };
        let lines = declaration
            .lines()
            .filter(|line| !is_comment(line))
            .map(str::trim);
        text += &format!("export {}\n", Vec::from_iter(lines).join(" "));
    }
    text += &format!(
        "\n/** What each route takes and gives. */\nexport interface Api {{\n{}}}\n",
        types.routes.concat()
    );
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../web/workbench/api.ts");
    if std::env::var_os("UPDATE_TYPES").is_some() {
        std::fs::write(path, &text).unwrap();
    }
    assert!(
        std::fs::read_to_string(path).unwrap() == text,
        "api.ts is out of date; run this test with UPDATE_TYPES=1"
    );
}
