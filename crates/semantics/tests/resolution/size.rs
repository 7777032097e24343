//! Long and cyclic code resolves without running out of stack.

use itertools::Itertools;

use crate::expectations::check;

#[test]
fn long_chains_keep_their_types() {
    check(&format!("fun f(a: List<Int>) = a{}.first() //> first : Long", ".map { 1L }".repeat(2_000)));
    check(&format!("fun f(a: Int) = (a{}).toLong() //> toLong = Int/toLong()", " + a".repeat(2_000)));
    let callers = (0..2_000).map(|index| format!("fun f{index}() = f{}()", index + 1)).join("\n");
    check(&format!("fun start() = f0() //> f0 : Int\n{callers}\nfun f2000() = 1"));
}

#[test]
fn cyclic_declarations_are_unknown() {
    check(
        "interface A : B
         interface B : A
         typealias C = D
         typealias D = C
         val first = second //> second : *
         val second = first //> first : *
         fun <T : U, U : T> f(a: A, c: C, t: T) = a.x() + c.y() + t.z() //> x = ?; y = ?; z = ?; plus = ?",
    );
}
