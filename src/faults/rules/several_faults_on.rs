use super::Context;
use crate::diagnostic::{DiagnosticSink, Fix, rule};
use crate::faults::list::CommentStyle;
use crate::text::{Change, message_format};

rule! {
    /// More than one fault is on.
    ///
    /// An experiment runs one fault at a time, since faults can mask each other. A header whose lines are
    /// all live is the handbook's catalogue, and is not reported.
    ///
    /// Bad:
    ///
    /// ```text
    /// //- FaultSeeds.h
    /// #define F_HD_1
    /// #define F_HD_2
    /// //#define F_HD_3
    /// //- sort.c
    /// #include "FaultSeeds.h"
    /// #ifndef F_HD_1
    ///     swap(a, b);
    /// #endif
    /// #ifndef F_HD_2
    ///     count++;
    /// #endif
    /// #ifndef F_HD_3
    ///     flush();
    /// #endif
    /// ```
    ///
    /// Good:
    ///
    /// ```text
    /// //- FaultSeeds.h
    /// #define F_HD_1
    /// //#define F_HD_2
    /// //#define F_HD_3
    /// //- sort.c
    /// #include "FaultSeeds.h"
    /// #ifndef F_HD_1
    ///     swap(a, b);
    /// #endif
    /// #ifndef F_HD_2
    ///     count++;
    /// #endif
    /// #ifndef F_HD_3
    ///     flush();
    /// #endif
    /// ```
    RULE = "several-faults-on", Warning
}

pub(super) fn check(context: &Context<'_>, sink: &mut DiagnosticSink) {
    let Some(header) = context.version.header().filter(|header| !header.is_catalogue()) else {
        return;
    };
    let live: Vec<_> = header.entries.iter().filter(|entry| entry.is_live()).collect();
    for entry in &live {
        let others = || live.iter().filter(|other| other.id != entry.id);
        if others().next().is_none() {
            return;
        }
        let message = format!(
            "`{}` is on together with {}",
            entry.id,
            message_format::join_code_list(others().map(|o| &o.id), "and")
        );
        sink.report(&RULE, header.id_location(entry), message).fix(|| {
            let (mut change, style) =
                (Change::default(), CommentStyle::commonest(header, &header.entries));
            change.edit_all(
                &header.file,
                others()
                    .filter_map(|other| Some(other.define()?.comment(other.line, &style)))
                    .flatten(),
            );
            Fix::suggestion(format!("Leave only `{}` on", entry.id), change)
        });
    }
}

#[cfg(test)]
mod tests {
    use crate::fixture::check_fix;

    #[test]
    fn any_of_them_can_be_the_one_to_stay() {
        check_fix(
            "Leave only `F_2` on",
            "//- FaultSeeds.h\n#define F_1\n#define F_$02\n/* #define F_3 */\n",
            "//- FaultSeeds.h\n/* #define F_1 */\n#define F_2\n/* #define F_3 */\n",
        );
    }
}
