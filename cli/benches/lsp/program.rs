//! A program of 50 files: one of common declarations, 48 of behaviors, and one with the root.

use std::fmt::Write;

const BEHAVIORS: usize = 48;

const COMMON: &str = "\
enum Pace { Stroll, Hurry }

blackboard {
    /// The intruder in sight, if any.
    target: handle
    target_position: vec2
    position: vec2
    health: int = 100
    duty: int
}

shared { alarm: bool }

event Noise(at: vec2, loudness: float)

/// Walks until it is there.
action MoveTo(place: vec2, pace: Pace = Pace.Stroll)
action Chase(who: handle)
action LookAround
action Flee
instant Say(line: string)
condition CanSee(who: handle) cached
";

/// `#` stands for the file's number. Each tree has a parameter, or it would be compiled as a root too.
const BEHAVIOR: &str = r#"import "../common.bt"

const REACH_# = 2.5

blackboard {
    /// How much is left to work with.
    supplies_#: int = 10
    fatigue_#: float
    post_#: vec2
}

/// Does the job itself.
action Work#(effort: float = 1.0)
action Strike#(at: handle)

tree Duty#(wounded: int) {
    reactive selector {
        when health < wounded { Retreat#(60) }
        when target != none { Fight#(REACH_#) }
        on Noise && Noise.loudness > 0.5 { Search#(around: Noise.at) }
        Routine#(0.8)
    }
}

tree Retreat#(healed: int) {
    set alarm = true
    timeout 2s { Flee }
    Say("Fall back!")
    LookAround
    wait 1s
    race {
        wait until health >= healed
        repeat {
            Flee
            MoveTo(post_#, Pace.Hurry)
            wait 1s
        }
    }
    Say("Back to it.")
}

tree Fight#(reach: float) {
    restart_on changed(target) {
        when distance(position, target_position) <= reach {
            cycle {
                Strike#(target) then { set fatigue_# += 0.1 }
                LookAround
                Work#(0.5)
            }
        } else {
            selector {
                if supplies_# > 0 && CanSee(target) {
                    cooldown 3s {
                        set supplies_# -= 1
                        Strike#(at: target)
                    }
                }
                timeout 8s { Chase(target) }
                MoveTo(target_position, Pace.Hurry)
            }
        }
    }
}

// Gives up after ten seconds.
tree Search#(around: vec2) {
    Say("Who goes there?")
    force_success {
        timeout 10s {
            MoveTo(around, Pace.Hurry)
            repeat 2 { LookAround }
            wait 1s..2s
        }
    }
    Say("Just the wind.")
}

tree Routine#(tired: float) {
    repeat {
        when alarm { MoveTo(post_#, Pace.Hurry) } else { MoveTo(post_#) }
        selector {
            if fatigue_# > tired {
                Say("I need a rest.")
                wait 5s..9s
                set fatigue_# = 0.0
            }
            if supplies_# < 3 {
                MoveTo(position + vec2(4.0, 0.0))
                retry 3 { Work#(2.0) then { set supplies_# += 5 } }
            }
            parallel {
                Work#
                repeat 3 {
                    LookAround
                    wait 2s
                }
            }
        }
        if health < 90 {
            Say("That still hurts.")
            timeout 4s { Work#(0.2) }
            wait 1s
        } else {
            Work#(fatigue_# * 2.0) then { set fatigue_# += 0.05 }
        }
        wait 2s..4s
        Round#(from: post_#)
    }
}

tree Round#(from: vec2) {
    MoveTo(from + vec2(8.0, 0.0))
    LookAround
    MoveTo(from + vec2(8.0, 8.0))
    shuffle sequence {
        LookAround
        Work#(0.1)
        wait 3s
    }
    MoveTo(from + vec2(0.0, 8.0))
    force_success {
        if distance(position, from) > 20.0 {
            Say("I have strayed.")
            MoveTo(from, Pace.Hurry)
        }
    }
    LookAround
    wait 1s
    MoveTo(from)
}
"#;

pub const ROOT: &str = "main.bt";

/// Each file's name and text.
pub fn files() -> Vec<(String, String)> {
    let (mut imports, mut duties) = (String::new(), String::new());
    let mut files = vec![("common.bt".to_owned(), COMMON.to_owned())];
    for number in 0..BEHAVIORS {
        let name = format!("duties/{number}.bt");
        writeln!(imports, "import \"{name}\"").unwrap();
        writeln!(duties, "        when duty == {number} {{ Duty{number}(20) }}").unwrap();
        files.push((name, BEHAVIOR.replace('#', &number.to_string())));
    }
    let root = format!("{imports}\ntree Main {{\n    reactive selector {{\n{duties}    }}\n}}\n");
    files.push((ROOT.to_owned(), root));
    files
}
