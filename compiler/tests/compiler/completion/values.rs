//! Expressions, where what has the expected type comes first.

use super::check;

const INTS: &str = "hp, round_no, ammo";

#[test]
fn a_head_expects_its_type() {
    check("{ when $ }", "seen, alert, hurt, within, Sees, Hit, true, false .. hp, chance, -Idle");
    check("{ if seen { Idle } else when $", "seen ..");
    check("{ wait $ }", "until, PAUSE .. hp");
    check("{ wait 1s..$ }", "PAUSE ..");
    check("{ repeat $ { Idle } }", &format!("{INTS}, abs .. len"));
    check("{ for stop in $", "route ..");
    check("{ send Hit(1, self) to $ }", "group, target, none, self ..");
    check("{ claim $", "Order.Hold, Order.Advance, target, order ..");
    check("{ utility { score $", "hp, speed ..");
}

#[test]
fn a_set_expects_the_type_of_its_key() {
    check("{ set speed = $ }", "speed, FAR ..");
    check("{ set order = $ }", "Order.Hold, Order.Advance, order, Order ..");
    check("{ set alert = $ }", "PAUSE ..");
    check("{ set route = $ }", "route ..");
    check("{ set route += $ }", "pos ..");
    check("{ set route = [[1, $", "speed ..");
    check("{ set route[$", "hp ..");
    check("{ set route[0] = $", "pos ..");
}

#[test]
fn an_operator_expects_what_suits_its_left_side() {
    check("{ check order == $ }", "Order.Hold, Order.Advance, order ..");
    check("{ check seen && hp + 1 < $ }", &format!("{INTS} .."));
    check("{ check hp < 1 || $ }", "seen ..");
    check("{ check hp < 1 == !$ }", "seen ..");
    check("{ check length(pos - target.pos) > ($", "speed, FAR ..");
    check("{ check job != $ }", "job, none, Rest, Main ..");
    check("{ set pos = pos * $ }", "speed ..");
    check("{ set speed = 2 * $ }", "speed ..");
    check("{ wait PAUSE * $ }", "hp, speed ..");
}

#[test]
fn arguments() {
    check("{ Move($) }", "pos, to, pace, quiet .. vec2, hp");
    check("{ Move(pos, $", "speed, FAR, pace, quiet .. -to");
    check("{ Move(pos, quiet: $) }", "seen .. -pace");
    check("{ Move(quiet: true, $) }", "to, pace");
    check("{ Move(quiet: true,\n $\n pace: min(1, 2)) }", "to");
    check("{ send Hit(1, $", "target, none, self, by ..");
    check("{ check within($", "speed, FAR, range ..");
    check("{ check Sees($", "target ..");
    check("{ check distance(pos, $", "pos ..");
    check("{ set order = select(seen, $", "Order.Hold ..");
    check("{ check len($", "route ..");
    check("{ wait duration($", "hp, speed, alert ..");
}

#[test]
fn an_earlier_argument_may_be_unfinished() {
    check("{ Move(, $) }", "speed, FAR, pace, quiet ..");
    check("{ Move(pos +, pace: , $) }", "quiet");
    check("{ Move(pos, pace: 1 $ }", "");
}

#[test]
fn some_arguments_must_be_keys() {
    check("{ Count($) }", "hp, found");
    check("tree A(a: int, out b: int) { blackboard { c: int } Count(found: $", "b, c, hp");
    check("{ check changed($", "hp, speed, pos, seen, target, order, job, route, round_no");
}

#[test]
fn local_names_come_first_and_hide_others() {
    check("tree A(a: vec2) { blackboard { b: vec2 } for c in route { Move($", "c, a, b, pos ..");
    check("{ for stop in route { Idle } Move($", "pos .. -stop");
    check("tree A(hp: bool) { repeat $", "round_no ..");
    check("tree A {\nblackboard { own: int }\nrepeat $\n}", "own, hp ..");
    check("let near(reach: float) = speed < $", "reach, speed .. -near");
    check("tree A(a: int) { Idle }  tree B { check $", ".. -a");
}

#[test]
fn a_default_must_be_constant() {
    check("blackboard { a: Order = $ }", "Order.Hold, Order.Advance, Order .. -order");
    check("const A = $", "PAUSE, FAR .. min, Rest, -A, -hp, -hurt, -self, -random");
    check("tree A every $", "PAUSE .. -alert");
}

#[test]
fn members() {
    check("{ check order == Order.$ }", "Hold, Advance");
    check("{ on Hit.$", "damage, by, count");
    check("{ check target == Hit.$", "by, damage, count");
    check("{ check -pos.$", "x, y");
    check("{ check vec3(1, 2, 3).$", "x, y, z");
    check("{ for stop in route { check 1 < stop.$", "x, y");
    check("{ check route[0].$", "x, y");
    check("{ Move(Hit.by.target.$", "pos, hp, speed, seen, target, order, job");
    check("{ check hp.$ }", "");
    check("{ check unknown.$ }", "");
}
