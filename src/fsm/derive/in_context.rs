//! Suites for a head machine that is observed through a tail.

use super::{Claim, DeriveError, Method, Options, alone, tour};
use crate::fsm::Machine;
use crate::fsm::context::{self, Derived, Faulty, MAX_ENUMERATED, Sites, System};
use crate::task::Task;
use crate::text::message_format;

pub(super) fn derive(system: &System, options: Options, task: &Task) -> Result<Claim, DeriveError> {
    let Options { method, faulty, seed, budget, .. } = options;
    let for_mutants = |derived| claim_on_mutants(derived, faulty);
    let mut claim = match method {
        Method::W | Method::Wp | Method::Hsi => on_composition(system, options, task)?,
        Method::Complete => {
            for_mutants(context::shortest_suite(system, faulty, seed, budget, task)?)
        }
        _ if faulty == Faulty::Tail => for_mutants(Derived { tests: Vec::new(), is_proved: true }),
        Method::Tour => head_tour(system, task)?,
        Method::Enumeration => for_mutants(enumerated(system, task)?),
        Method::MutationMachine => {
            for_mutants(context::by_counterexamples(system, Sites::OfComposition, budget, task)?)
        }
        Method::EmbeddedEquivalent => {
            for_mutants(context::by_counterexamples(system, Sites::OfHead, budget, task)?)
        }
    };
    if faulty.includes_tail() {
        system.take_every_tail_transition(&mut claim.tests, task)?;
    }
    claim.masked = context::masked_faults(system, faulty, task)?;
    Ok(claim)
}

fn claim_on_mutants(Derived { tests, is_proved }: Derived, faulty: Faulty) -> Claim {
    let component = match faulty {
        Faulty::Head => "the head",
        Faulty::Tail => "the tail",
        Faulty::Either => "either machine",
    };
    let guarantee = if is_proved {
        format!("fails every output mutant of {component} that changes the composition")
    } else {
        "none: the solver's budget ran out, so the suite is not proved complete".into()
    };
    Claim { is_proved, ..Claim::proved(tests, guarantee) }
}

fn on_composition(system: &System, options: Options, task: &Task) -> Result<Claim, DeriveError> {
    let mut claim = alone::derive(&system.composition, options, task)?;
    claim.guarantee = format!("as a suite of the composition, it {}", claim.guarantee);
    let most = system.head.states().len() * system.tail.states().len();
    let extra = most - alone::state_counts(&system.composition, &system.composition.minimized())[1];
    claim.remarks.extend((options.extra_states < extra).then(|| {
        format!(
            "an output fault can give the composition up to {most} states, which would take \
             `--extra-states {extra}`; the method `complete` finds every such fault"
        )
    }));
    Ok(claim)
}

fn head_tour(system: &System, task: &Task) -> Result<Claim, DeriveError> {
    let tests = tour::shortest_tour(&system.head, task)?;
    if tests.iter().any(|test| system.composition.run(Machine::INITIAL, test).count() < test.len())
    {
        return Err(DeriveError::Refused(
            "the head's tour gives the tail an input that it does not specify; the method `complete` avoids those".into(),
        ));
    }
    let transitions =
        message_format::pluralize(system.head.transitions().count(), "reachable transition");
    Ok(Claim::proved(
        tests,
        format!("takes the head's {transitions}, but the tail may hide a wrong output"),
    ))
}

fn enumerated(system: &System, task: &Task) -> Result<Derived, DeriveError> {
    let count = context::mutant_count(system).ok_or_else(|| {
        DeriveError::Refused(format!(
            "the head has more than {MAX_ENUMERATED} output mutants, which is too many to enumerate; the \
             method `complete` has the same guarantee"
        ))
    })?;
    Ok(Derived { tests: context::by_enumeration(system, count, task)?, is_proved: true })
}
