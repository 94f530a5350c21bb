program solver
    use, intrinsic :: iso_fortran_env, only: real64
    use cube_timers, only: cube_timers_begin, cube_timers_configure, cube_timers_end, &
        cube_timers_read
    implicit none (type, external)
    real(real64) :: total, visits
    integer :: step, i

    call cube_timers_configure("clocks=cpu,report=solver.cubex")
    call cube_timers_begin("main")
    total = 0
    do step = 1, 10
        call cube_timers_begin("solve")
        total = total + sum([(1.0_real64 / i, i = 1, 99999)])
        call cube_timers_end("solve")
    end do
    call cube_timers_read("solve", "visits", visits)
    print "(i0, a, f0.1)", nint(visits), " steps gave ", total
    call cube_timers_end("main")
end program solver
