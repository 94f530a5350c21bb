//! Cactus's calls as Fortran programs make them: with no interface, and the result first.

use std::borrow::Cow;
use std::ffi::{c_char, c_int};
use std::mem::MaybeUninit;

use crate::api::{Outcome, given};
use crate::cactus::{self, Which, code};

type Answer<'a> = Option<&'a mut MaybeUninit<c_int>>;

/// The first character of an argument, whose length comes after all the others.
#[derive(Clone, Copy)]
#[repr(transparent)]
struct Characters(*const c_char);

impl Characters {
    fn trimmed(&self, length: usize) -> Cow<'_, str> {
        if length == 0 {
            return "".into();
        }
        // SAFETY: the compiler passes the length of the argument.
        let bytes = unsafe { std::slice::from_raw_parts(self.0.cast::<u8>(), length) };
        String::from_utf8_lossy(bytes.trim_ascii_end())
    }
}

fn answer(result: Answer<'_>, body: impl FnOnce() -> Outcome<c_int>) {
    let code = code(body);
    if let Some(result) = result {
        result.write(code);
    }
}

macro_rules! timer_calls {
    ($($by_name:ident, $by_handle:ident => $call:ident;)*) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $by_name(result: Answer<'_>, name: Characters, length: usize) {
            answer(result, || cactus::$call(Which::Name(&name.trimmed(length))));
        }

        #[unsafe(no_mangle)]
        extern "C" fn $by_handle(result: Answer<'_>, timer: Option<&c_int>) {
            answer(result, || cactus::$call(Which::Handle(*given(timer, "timer")?)));
        }
    )*};
}

timer_calls! {
    cctk_timerdestroy_, cctk_timerdestroyi_ => destroy;
    cctk_timerstart_, cctk_timerstarti_ => start;
    cctk_timerstop_, cctk_timerstopi_ => stop;
    cctk_timerreset_, cctk_timerreseti_ => reset;
    cctk_timerisrunning_, cctk_timerisrunningi_ => is_running;
}

#[unsafe(no_mangle)]
extern "C" fn cctk_timercreate_(result: Answer<'_>, name: Characters, length: usize) {
    answer(result, || cactus::create(Some(&name.trimmed(length))));
}

#[unsafe(no_mangle)]
extern "C" fn cctk_timercreatei_(result: Answer<'_>) {
    answer(result, || cactus::create(None));
}

#[unsafe(no_mangle)]
extern "C" fn cctk_timerprintdata_(
    result: Answer<'_>,
    timer: Characters,
    clock: Characters,
    timer_length: usize,
    clock_length: usize,
) {
    answer(result, || {
        let names = [timer.trimmed(timer_length), clock.trimmed(clock_length)];
        let [timer, clock] =
            names.each_ref().map(|name| (!name.is_empty()).then_some(Which::Name(name)));
        cactus::print(timer, clock)
    });
}

#[unsafe(no_mangle)]
extern "C" fn cctk_timerprintdatai_(
    result: Answer<'_>,
    timer: Option<&c_int>,
    clock: Option<&c_int>,
) {
    answer(result, || {
        Ok(crate::CCTK_TimerPrintDataI(*given(timer, "timer")?, *given(clock, "clock")?))
    });
}
