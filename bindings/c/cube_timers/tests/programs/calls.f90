! Every call of the module, and Cactus's calls.
program calls
    use, intrinsic :: iso_fortran_env, only: real64
! allow(use-all)
    use cube_timers
    implicit none (type, external)
! allow(external-procedure)
    external :: CCTK_TimerCreate, CCTK_TimerStart, CCTK_TimerStopI, CCTK_TimerPrintData
    type(cube_timers_checkpoints) :: policy
    character(20) :: padded
    real(real64) :: total
    integer :: step, status, timer

    padded = "step"
    call cube_timers_configure("clocks=manual,report=report.cubex")
    call cube_timers_set_attribute("case", "calls")
    policy = cube_timers_checkpoints_new(0.1_real64)
    call cube_timers_start("all")
    do step = 1, 60
        call cube_timers_begin(padded)
        call cube_timers_advance(1.0_real64)
        call cube_timers_end(cube_timers_region("step"))
        if (cube_timers_checkpoint_due(policy)) then
            call cube_timers_checkpoint_begin(policy)
            call cube_timers_advance(2.0_real64)
            call cube_timers_checkpoint_end(policy)
            write (*, "(i0, 1x)", advance="no") step
        end if
    end do
    call cube_timers_checkpoints_free(policy)
    call cube_timers_count(cube_timers_add_counter("sent", "bytes"), 512.0_real64)
    call cube_timers_stop("all")
    call cube_timers_read_timer("all", "sent", total)
    print "(f0.1)", total

    call cube_timers_write("saved.json")
    call cube_timers_restore("saved.json")
    call cube_timers_reset("all")
    call cube_timers_read("step", "time", total)
    call cube_timers_end(cube_timers_iteration(1), status)
    print "(f0.1, 1x, i0, 1x, a)", total, status, cube_timers_last_error()

    call CCTK_TimerCreate(timer, "evolve  ")
    call CCTK_TimerStart(status, "evolve")
    call cube_timers_advance(3.0_real64)
    call CCTK_TimerStopI(status, timer)
    flush (6)
    call CCTK_TimerPrintData(status, "", "gettimeofday")
    call cube_timers_finish()
end program calls
