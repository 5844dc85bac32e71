//! What large source costs: `cargo bench -p treeherd-compiler [-- PART_OF_A_NAME]`.
//!
//! It prints how the time grows within the limits, and then the time and memory that a refusal
//! takes. With `--write FOLDER` it saves the refused files instead, to try the command on.

#[path = "../tests/shapes/mod.rs"]
mod shapes;

use std::error::Error;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use cpu_time::ThreadTime;
use shapes::{growing, oversized};
use treeherd_compiler::{Compiler, compile_text};
use treeherd_vm::{Crowd, Program};

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

const SIZES: [usize; 2] = [5_000, 50_000];
const RUNS: usize = 5;

/// Has this process refuse one file, so that its peak of memory is that file's.
const REFUSE: &str = "--refuse";

fn main() -> Outcome {
    let arguments: Vec<_> = env::args().skip(1).filter(|it| it != "--bench").collect();
    let mut refused = oversized::SMALL.iter().chain(oversized::LARGE);
    let part = match Vec::from_iter(arguments.iter().map(String::as_str))[..] {
        ["--write", folder] => {
            fs::create_dir_all(folder)?;
            let path = |name| Path::new(folder).join(name);
            return Ok(refused.try_for_each(|(name, _, text)| fs::write(path(name), text()))?);
        }
        [REFUSE, name] => return refuse(refused.find(|it| it.0 == name).ok_or("no such file")?),
        [part] => part,
        _ => "",
    };
    println!("Milliseconds of CPU time to compile, to load and to make a crowd");
    println!("{:24}{:>21}{:>21}{:>8}", "", "5,000 nodes", "50,000 nodes", "ratio");
    growing::ALL.iter().filter(|it| it.0.contains(part)).try_for_each(grow)?;
    println!("\nRefusals\n{:24}{:>7}{:>7}", "", "ms", "MiB");
    for (name, ..) in refused.filter(|it| it.0.contains(part)) {
        if !Command::new(env::current_exe()?).args([REFUSE, name]).status()?.success() {
            return Err(format!("`{name}` was not refused").into());
        }
    }
    Ok(())
}

fn grow((name, text): &growing::Shape) -> Outcome {
    let total = |stages: &[f64; 3]| stages.iter().sum::<f64>();
    let (texts, mut best) = (SIZES.map(text), [[f64::INFINITY; 3]; 2]);
    // The sizes take turns of equal work, since a short run would more often dodge the noise.
    for _ in 0..RUNS {
        for ((size, text), best) in SIZES.iter().zip(&texts).zip(&mut best) {
            let (repeats, mut mean) = (SIZES[1] / size, [0.0; 3]);
            for _ in 0..repeats {
                let times = mean.iter_mut().zip(stages(name, text)?);
                times.for_each(|(mean, time)| *mean += time / repeats as f64);
            }
            if total(&mean) < total(best) {
                *best = mean;
            }
        }
    }
    let [small, large] = best;
    let columns: String = small.iter().chain(&large).map(|time| format!("{time:7.1}")).collect();
    println!("{name:24}{columns}{:8.1}", total(&large) / total(&small));
    Ok(())
}

fn stages(name: &str, text: &str) -> Outcome<[f64; 3]> {
    let (bytes, compiling) = timed(|| compile_text(name, text).into_bytes());
    let bytes = bytes?;
    let (program, loading) = timed(|| Program::load(&bytes));
    let program = program?;
    let (crowd, planning) = timed(|| Crowd::new(&program, program.default_tree()));
    crowd?;
    Ok([compiling, loading, planning])
}

fn refuse((name, limit, text): &oversized::Shape) -> Outcome {
    let mut file = Some(text().into_bytes());
    let mut read = |_: &str| file.take().ok_or_else(|| "there is no such file".to_owned());
    let (result, time) = timed(|| Compiler::new().compile(&[name], &mut read).into_bytes());
    let error = result.err().ok_or("it compiles")?;
    let wanted = limit.map_or(String::new(), |limit| format!("the limit is {limit}"));
    let told = error.diagnostics().iter().find(|it| it.message.ends_with(&wanted));
    let message = &told.ok_or_else(|| format!("{error}"))?.message;
    let memory = peak_mebibytes().map_or("?".to_owned(), |peak| peak.to_string());
    println!("{name:24}{time:7.0}{memory:>7}  {message:.72}");
    Ok(())
}

/// What `work` gives, and the milliseconds that it takes.
fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = ThreadTime::now();
    (work(), start.elapsed().as_secs_f64() * 1e3)
}

/// The most memory that this process has had resident, where Linux tells it.
fn peak_mebibytes() -> Option<usize> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes = status.split_once("VmHWM:")?.1.split_whitespace().next()?;
    Some(kibibytes.parse::<usize>().ok()? / 1024)
}
