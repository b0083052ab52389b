//! The paper's three methods. Each adds a shortest test for one mutant after another.

use super::domain::{Domain, Mutant, Site, Sites, Value};
use super::survivors::Survivors;
use super::trace::Trace;
use super::{Budget, Derived, System};
use crate::fsm::sequences::{Test, without_prefixes};
use crate::task::{Cancelled, Task};

pub const MAX_ENUMERATED: usize = 1 << 20;

/// The output mutants of the head, where the tail's equivalent inputs count as one. Nothing past
/// [`MAX_ENUMERATED`].
pub fn mutant_count(system: &System) -> Option<usize> {
    let values = Domain::new(system, Sites::OfHead).values().len();
    let count = values.checked_pow(system.head.transitions().count().try_into().ok()?);
    count.filter(|&count| count <= MAX_ENUMERATED)
}

/// Visits each of the [`mutant_count`] mutants.
pub fn by_enumeration(system: &System, count: usize, task: &Task) -> Result<Vec<Test>, Cancelled> {
    let domain = Domain::new(system, Sites::OfHead);
    let values: Vec<_> = domain.values().collect();
    let sites: Vec<_> = domain.specified_sites().collect();
    let (mut tests, mut trace) = (Vec::new(), Trace::new(&domain, &[]));
    for number in 0..count {
        if number % 1024 == 0 {
            task.advance("Enumerating mutants", number, count)?;
        }
        let mut rest = number;
        let fault = |&(site, right): &(Site, Value)| {
            let shift = rest % values.len();
            rest /= values.len();
            (shift > 0).then(|| (site, values[(right.index() + shift) % values.len()]))
        };
        let mutant: Mutant = sites.iter().filter_map(fault).collect();
        if !trace.fails(&mutant) && domain.beside(&mutant).extend(&mut tests) {
            trace = Trace::new(&domain, &tests);
        }
    }
    Ok(tests)
}

/// Asks the solver for a mutant that passes, until there is none. Each test is a shortest trace of
/// that mutant which the embedded equivalent lacks.
pub fn by_counterexamples(
    system: &System,
    sites: Sites,
    budget: Budget,
    task: &Task,
) -> Result<Derived, Cancelled> {
    let domain = Domain::new(system, sites);
    let mut survivors = Survivors::new(&domain, budget, task);
    let mut tests = Vec::new();
    let mut add_all = || {
        while let Some((_, test)) = survivors.any()? {
            survivors.add_test(&test);
            tests.push(test);
            survivors.check_total_work()?;
            // Nothing says how many it will take.
            task.advance("Failing mutants", tests.len(), tests.len() + domain.site_count())?;
        }
        Ok(())
    };
    let proof = add_all();
    Derived::new(without_prefixes(tests), proof)
}
