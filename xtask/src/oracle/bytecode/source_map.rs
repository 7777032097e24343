//! The SMAP attribute (JSR 45), by which the line numbers past the end of a file stand for inlined code.

use std::collections::HashMap;
use std::ops::Range;

use super::{FileKey, Origin};

pub struct SourceMap {
    own: FileKey,
    /// Line numbers of the class file, and the origin of the first of them.
    ranges: Vec<(Range<usize>, Origin)>,
}

impl FileKey {
    pub fn new(class: &str, name: &str) -> Self {
        let package = class.rsplit_once('/').map_or("", |(package, _)| package);
        Self { package: package.replace('/', ".").into(), name: name.into() }
    }
}

impl SourceMap {
    /// Reads the first stratum. The text is empty for a class in which nothing is inlined.
    pub fn parse(own: FileKey, text: &str) -> Self {
        let section = |title| text.lines().skip_while(move |&line| line != title).skip(1);
        let mut files = HashMap::new();
        let mut lines = section("*F").take_while(|line| !line.starts_with('*'));
        while let Some((header, class)) = lines.next().zip(lines.next()) {
            if let Some((id, name)) = header.trim_start_matches("+ ").split_once(' ') {
                files.insert(id, FileKey::new(class, name));
            }
        }
        // Each is `line#file[,count]:first`.
        let range = |entry: &str| {
            let ((line, rest), first) = (entry.split_once('#')?, entry.rsplit_once(':')?.1);
            let rest = rest.split_once(':')?.0;
            let (file, count) = rest.split_once(',').unwrap_or((rest, "1"));
            let (first, count): (usize, usize) = (first.parse().ok()?, count.parse().ok()?);
            Some((first..first + count, Origin { file: *files.get(file)?, line: line.parse().ok()? }))
        };
        Self { own, ranges: section("*L").take_while(|line| !line.starts_with('*')).filter_map(range).collect() }
    }

    /// Where a line comes from, and whether it was copied here.
    pub fn origin(&self, line: usize) -> (Origin, bool) {
        match self.ranges.iter().position(|(range, _)| range.contains(&line)) {
            Some(index) => {
                let (range, start) = &self.ranges[index];
                (Origin { line: start.line + line - range.start, ..*start }, index > 0)
            }
            None => (Origin { file: self.own, line }, false),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_past_the_end_belong_to_inlined_functions() {
        let text = "SMAP\nCart.kt\nKotlin\n*S Kotlin\n*F\n+ 1 Cart.kt\nshop/Cart\n+ 2 Sums.kt\nshop/math/SumsKt\n\
                    *L\n1#1,20:1\n7#2,3:21\n40#2:24\n*S KotlinDebug\n*F\n+ 1 Cart.kt\nshop/Cart\n*L\n5#1:21,4\n*E\n";
        let map = SourceMap::parse(FileKey::new("shop/Cart", "Cart.kt"), text);
        let found = [5, 22, 24].map(|line| map.origin(line));
        let found = found.map(|(origin, is_copy)| (origin.file.package.as_str(), origin.line, is_copy));
        assert_eq!(found, [("shop", 5, false), ("shop.math", 8, true), ("shop.math", 40, true)]);
    }
}
