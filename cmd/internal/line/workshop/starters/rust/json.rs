//! Just enough JSON for the ABI, so that the starter builds with rustc alone. With Cargo, use serde_json in its place.
//!
//! The host sends only valid JSON, so this checks nothing.

use std::fmt::Write;

pub trait Json: Sized {
    fn read(from: &mut Reader) -> Self;
    fn write(&self, to: &mut String);
}

pub struct Reader<'a>(&'a str);

impl<'a> Reader<'a> {
    pub fn new(text: &'a str) -> Self {
        Reader(text)
    }

    fn peek(&mut self) -> u8 {
        self.0 = self.0.trim_start_matches(|c: char| c <= ' ' || c == ',' || c == ':');
        self.0.as_bytes()[0]
    }

    fn take(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.0.split_at(bytes);
        self.0 = rest;
        taken
    }

    /// Returns a number, true, false or null.
    fn word(&mut self) -> &'a str {
        self.peek();
        self.take(self.0.find(|c: char| c <= ' ' || ",]}".contains(c)).unwrap_or(self.0.len()))
    }

    /// Calls `item` for each item of a list or an object.
    pub fn each(&mut self, item: &mut dyn FnMut(&mut Self)) {
        self.peek();
        self.take(1);
        while !matches!(self.peek(), b']' | b'}') {
            item(self);
        }
        self.take(1);
    }

    pub fn skip(&mut self) {
        match self.peek() {
            b'[' | b'{' => self.each(&mut Self::skip),
            b'"' => drop(String::read(self)),
            _ => self.0 = &self.0[self.0.find(|c: char| ",]}".contains(c)).unwrap_or(self.0.len())..],
        }
    }
}

impl Json for String {
    fn read(from: &mut Reader) -> Self {
        from.peek();
        from.take(1);
        let (mut text, mut units) = (String::new(), Vec::new());
        loop {
            text += from.take(from.0.find(|c| c == '"' || c == '\\').expect("a string has no end"));
            if from.take(1) == "\"" {
                return text;
            }
            match from.take(1) {
                "u" => units.push(u16::from_str_radix(from.take(4), 16).expect("an escape is wrong")),
                "n" => text.push('\n'),
                "r" => text.push('\r'),
                "t" => text.push('\t'),
                "b" => text.push('\x08'),
                "f" => text.push('\x0c'),
                other => text += other,
            }
            // One character can take two escapes.
            if !from.0.starts_with("\\u") {
                text += &String::from_utf16_lossy(&std::mem::take(&mut units));
            }
        }
    }

    fn write(&self, to: &mut String) {
        to.push('"');
        for c in self.chars() {
            if c < ' ' || c == '"' || c == '\\' {
                let _ = write!(to, "\\u{:04x}", c as u32);
            } else {
                to.push(c);
            }
        }
        to.push('"');
    }
}

impl Json for f64 {
    fn read(from: &mut Reader) -> Self {
        from.word().parse().unwrap_or_default()
    }

    fn write(&self, to: &mut String) {
        let _ = write!(to, "{}", self);
    }
}

impl Json for bool {
    fn read(from: &mut Reader) -> Self {
        from.word() == "true"
    }

    fn write(&self, to: &mut String) {
        to.push_str(if *self { "true" } else { "false" });
    }
}

impl<T: Json> Json for Vec<T> {
    fn read(from: &mut Reader) -> Self {
        let mut items = Vec::new();
        from.each(&mut |from| items.push(T::read(from)));
        items
    }

    fn write(&self, to: &mut String) {
        to.push('[');
        for item in self {
            if !to.ends_with('[') {
                to.push(',');
            }
            item.write(to);
        }
        to.push(']');
    }
}

/// Declares structs that are JSON objects. A member that is missing has its type's default.
#[macro_export]
macro_rules! object {
    ($($(#[$doc:meta])* $name:ident { $($field:ident: $type:ty),* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Default)]
        pub struct $name { $(pub $field: $type),* }

        impl $crate::json::Json for $name {
            fn read(from: &mut $crate::json::Reader) -> Self {
                let mut value = Self::default();
                from.each(&mut |from| match <String as $crate::json::Json>::read(from).as_str() {
                    $(stringify!($field) => value.$field = $crate::json::Json::read(from),)*
                    _ => from.skip(),
                });
                value
            }

            fn write(&self, to: &mut String) {
                to.push('{');
                $(
                    to.push_str(concat!("\"", stringify!($field), "\":"));
                    $crate::json::Json::write(&self.$field, to);
                    to.push(',');
                )*
                to.pop();
                to.push('}');
            }
        }
    )*};
}
