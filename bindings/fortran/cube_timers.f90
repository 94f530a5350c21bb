! Timers with which a program measures itself. Compile this file with the program, and link
! libcube_timers. cube_timers.h describes the calls. Trailing blanks of names are ignored, and each
! subroutine has an optional last argument for the status, which is 0 for success.
! allow(assumed-size)
module cube_timers
    use, intrinsic :: iso_c_binding, only: c_char, c_double, c_f_pointer, c_int, c_int64_t, &
        c_null_char, c_null_ptr, c_ptr, c_size_t
    implicit none (type, external)
    private

    public :: cube_timers_configure, cube_timers_finish, cube_timers_write, cube_timers_restore
    public :: cube_timers_region, cube_timers_iteration, cube_timers_begin, cube_timers_end
    public :: cube_timers_start, cube_timers_stop, cube_timers_reset
    public :: cube_timers_read, cube_timers_read_timer, cube_timers_advance
    public :: cube_timers_set_attribute, cube_timers_last_error
    public :: cube_timers_add_counter, cube_timers_count
    public :: cube_timers_checkpoints_new, cube_timers_checkpoints_free, cube_timers_checkpoint_due
    public :: cube_timers_checkpoint_begin, cube_timers_checkpoint_end

    type, public :: cube_timers_counter
        private
        type(c_ptr) :: handle = c_null_ptr
    end type cube_timers_counter

    type, public :: cube_timers_checkpoints
        private
        type(c_ptr) :: handle = c_null_ptr
    end type cube_timers_checkpoints

! These take a name, or the id that cube_timers_region gives for it.
    interface cube_timers_begin
        module procedure begin_id, begin_name
    end interface cube_timers_begin
    interface cube_timers_end
        module procedure end_id, end_name
    end interface cube_timers_end
    interface cube_timers_start
        module procedure start_id, start_name
    end interface cube_timers_start
    interface cube_timers_stop
        module procedure stop_id, stop_name
    end interface cube_timers_stop
    interface cube_timers_reset
        module procedure reset_id, reset_name
    end interface cube_timers_reset

    abstract interface
        function of_text(text) result(answer) bind(c)
            import :: c_char, c_int
            implicit none (type, external)
            character(kind=c_char), intent(in) :: text(*)
            integer(c_int) :: answer
        end function of_text
    end interface

    procedure(of_text), bind(c, name="cube_timers_configure") :: c_configure
    procedure(of_text), bind(c, name="cube_timers_write") :: c_write
    procedure(of_text), bind(c, name="cube_timers_restore") :: c_restore
    procedure(of_text), bind(c, name="cube_timers_region") :: c_region

    ! These cannot share abstract interfaces: gfortran 12 then forgets `value` in the second call.
    interface
        function c_begin(id) result(answer) bind(c, name="cube_timers_begin")
            import :: c_int
            implicit none (type, external)
            integer(c_int), value :: id
            integer(c_int) :: answer
        end function c_begin

        function c_end(id) result(answer) bind(c, name="cube_timers_end")
            import :: c_int
            implicit none (type, external)
            integer(c_int), value :: id
            integer(c_int) :: answer
        end function c_end

        function c_start(id) result(answer) bind(c, name="cube_timers_start")
            import :: c_int
            implicit none (type, external)
            integer(c_int), value :: id
            integer(c_int) :: answer
        end function c_start

        function c_stop(id) result(answer) bind(c, name="cube_timers_stop")
            import :: c_int
            implicit none (type, external)
            integer(c_int), value :: id
            integer(c_int) :: answer
        end function c_stop

        function c_reset(id) result(answer) bind(c, name="cube_timers_reset")
            import :: c_int
            implicit none (type, external)
            integer(c_int), value :: id
            integer(c_int) :: answer
        end function c_reset

        function c_checkpoint_due(handle) result(answer) bind(c, name="cube_timers_checkpoint_due")
            import :: c_int, c_ptr
            implicit none (type, external)
            type(c_ptr), value :: handle
            integer(c_int) :: answer
        end function c_checkpoint_due

        function c_checkpoint_begin(handle) result(answer) &
            bind(c, name="cube_timers_checkpoint_begin")
            import :: c_int, c_ptr
            implicit none (type, external)
            type(c_ptr), value :: handle
            integer(c_int) :: answer
        end function c_checkpoint_begin

        function c_checkpoint_end(handle) result(answer) bind(c, name="cube_timers_checkpoint_end")
            import :: c_int, c_ptr
            implicit none (type, external)
            type(c_ptr), value :: handle
            integer(c_int) :: answer
        end function c_checkpoint_end

        function c_read(id, quantity, total) result(answer) bind(c, name="cube_timers_read")
            import :: c_char, c_double, c_int
            implicit none (type, external)
            integer(c_int), value :: id
            character(kind=c_char), intent(in) :: quantity(*)
            real(c_double), intent(out) :: total
            integer(c_int) :: answer
        end function c_read

        function c_read_timer(id, quantity, total) result(answer) &
            bind(c, name="cube_timers_read_timer")
            import :: c_char, c_double, c_int
            implicit none (type, external)
            integer(c_int), value :: id
            character(kind=c_char), intent(in) :: quantity(*)
            real(c_double), intent(out) :: total
            integer(c_int) :: answer
        end function c_read_timer

        function c_finish() result(answer) bind(c, name="cube_timers_finish")
            import :: c_int
            implicit none (type, external)
            integer(c_int) :: answer
        end function c_finish

        function c_last_error() result(answer) bind(c, name="cube_timers_last_error")
            import :: c_ptr
            implicit none (type, external)
            type(c_ptr) :: answer
        end function c_last_error

        function c_advance(seconds) result(answer) bind(c, name="cube_timers_advance")
            import :: c_double, c_int
            implicit none (type, external)
            real(c_double), value :: seconds
            integer(c_int) :: answer
        end function c_advance

        function c_set_attribute(key, text) result(answer) &
            bind(c, name="cube_timers_set_attribute")
            import :: c_char, c_int
            implicit none (type, external)
            character(kind=c_char), intent(in) :: key(*)
            character(kind=c_char), intent(in) :: text(*)
            integer(c_int) :: answer
        end function c_set_attribute

        function c_add_counter(name, unit) result(answer) &
            bind(c, name="cube_timers_add_counter")
            import :: c_char, c_ptr
            implicit none (type, external)
            character(kind=c_char), intent(in) :: name(*)
            character(kind=c_char), intent(in) :: unit(*)
            type(c_ptr) :: answer
        end function c_add_counter

        function c_count(counter, amount) result(answer) bind(c, name="cube_timers_count")
            import :: c_double, c_int, c_ptr
            implicit none (type, external)
            type(c_ptr), value :: counter
            real(c_double), value :: amount
            integer(c_int) :: answer
        end function c_count

        function c_checkpoints_new(fraction, strict, shortest_gap, longest_gap, deadline) &
            result(answer) bind(c, name="cube_timers_checkpoints_new")
            import :: c_double, c_int, c_ptr
            implicit none (type, external)
            real(c_double), value :: fraction
            integer(c_int), value :: strict
            real(c_double), value :: shortest_gap
            real(c_double), value :: longest_gap
            real(c_double), value :: deadline
            type(c_ptr) :: answer
        end function c_checkpoints_new

        subroutine c_checkpoints_free(handle) bind(c, name="cube_timers_checkpoints_free")
            import :: c_ptr
            implicit none (type, external)
            type(c_ptr), value :: handle
        end subroutine c_checkpoints_free

        function c_iteration(number) result(answer) bind(c, name="cube_timers_iteration")
            import :: c_int, c_int64_t
            implicit none (type, external)
            integer(c_int64_t), value :: number
            integer(c_int) :: answer
        end function c_iteration

        function c_length(text) result(answer) bind(c, name="strlen")
            import :: c_ptr, c_size_t
            implicit none (type, external)
            type(c_ptr), value :: text
            integer(c_size_t) :: answer
        end function c_length
    end interface

contains

    subroutine tell(answer, status)
        integer(c_int), intent(in) :: answer
        integer, intent(out), optional :: status
        if (present(status)) status = answer
    end subroutine tell

    integer function cube_timers_region(name)
        character(*), intent(in) :: name
        cube_timers_region = c_region(trim(name)//c_null_char)
    end function cube_timers_region

    integer function cube_timers_iteration(number)
        integer, intent(in) :: number
        cube_timers_iteration = c_iteration(int(number, c_int64_t))
    end function cube_timers_iteration

    subroutine begin_id(id, status)
        integer, intent(in) :: id
        integer, intent(out), optional :: status
        call tell(c_begin(int(id, c_int)), status)
    end subroutine begin_id

    subroutine begin_name(name, status)
        character(*), intent(in) :: name
        integer, intent(out), optional :: status
        call tell(c_begin(c_region(trim(name)//c_null_char)), status)
    end subroutine begin_name

    subroutine end_id(id, status)
        integer, intent(in) :: id
        integer, intent(out), optional :: status
        call tell(c_end(int(id, c_int)), status)
    end subroutine end_id

    subroutine end_name(name, status)
        character(*), intent(in) :: name
        integer, intent(out), optional :: status
        call tell(c_end(c_region(trim(name)//c_null_char)), status)
    end subroutine end_name

    subroutine start_id(id, status)
        integer, intent(in) :: id
        integer, intent(out), optional :: status
        call tell(c_start(int(id, c_int)), status)
    end subroutine start_id

    subroutine start_name(name, status)
        character(*), intent(in) :: name
        integer, intent(out), optional :: status
        call tell(c_start(c_region(trim(name)//c_null_char)), status)
    end subroutine start_name

    subroutine stop_id(id, status)
        integer, intent(in) :: id
        integer, intent(out), optional :: status
        call tell(c_stop(int(id, c_int)), status)
    end subroutine stop_id

    subroutine stop_name(name, status)
        character(*), intent(in) :: name
        integer, intent(out), optional :: status
        call tell(c_stop(c_region(trim(name)//c_null_char)), status)
    end subroutine stop_name

    subroutine reset_id(id, status)
        integer, intent(in) :: id
        integer, intent(out), optional :: status
        call tell(c_reset(int(id, c_int)), status)
    end subroutine reset_id

    subroutine reset_name(name, status)
        character(*), intent(in) :: name
        integer, intent(out), optional :: status
        call tell(c_reset(c_region(trim(name)//c_null_char)), status)
    end subroutine reset_name

    subroutine cube_timers_configure(settings, status)
        character(*), intent(in) :: settings
        integer, intent(out), optional :: status
        call tell(c_configure(trim(settings)//c_null_char), status)
    end subroutine cube_timers_configure

    subroutine cube_timers_write(path, status)
        character(*), intent(in) :: path
        integer, intent(out), optional :: status
        call tell(c_write(trim(path)//c_null_char), status)
    end subroutine cube_timers_write

    subroutine cube_timers_restore(path, status)
        character(*), intent(in) :: path
        integer, intent(out), optional :: status
        call tell(c_restore(trim(path)//c_null_char), status)
    end subroutine cube_timers_restore

    subroutine cube_timers_finish(status)
        integer, intent(out), optional :: status
        call tell(c_finish(), status)
    end subroutine cube_timers_finish

    subroutine cube_timers_set_attribute(key, text, status)
        character(*), intent(in) :: key, text
        integer, intent(out), optional :: status
        call tell(c_set_attribute(trim(key)//c_null_char, trim(text)//c_null_char), status)
    end subroutine cube_timers_set_attribute

    subroutine cube_timers_advance(seconds, status)
        real(c_double), intent(in) :: seconds
        integer, intent(out), optional :: status
        call tell(c_advance(seconds), status)
    end subroutine cube_timers_advance

! The total is NaN if the quantity is unavailable.
    subroutine cube_timers_read(name, quantity, total, status)
        character(*), intent(in) :: name, quantity
        real(c_double), intent(out) :: total
        integer, intent(out), optional :: status
        call tell(c_read(c_region(trim(name)//c_null_char), &
            trim(quantity)//c_null_char, total), status)
    end subroutine cube_timers_read

    subroutine cube_timers_read_timer(name, quantity, total, status)
        character(*), intent(in) :: name, quantity
        real(c_double), intent(out) :: total
        integer, intent(out), optional :: status
        call tell(c_read_timer(c_region(trim(name)//c_null_char), &
            trim(quantity)//c_null_char, total), status)
    end subroutine cube_timers_read_timer

    function cube_timers_last_error() result(message)
        character(:), allocatable :: message
        character(kind=c_char), pointer :: letters(:)
        call c_f_pointer(c_last_error(), letters, [c_length(c_last_error())])
        message = transfer(letters, repeat(" ", size(letters)))
    end function cube_timers_last_error

    type(cube_timers_counter) function cube_timers_add_counter(name, unit) result(counter)
        character(*), intent(in) :: name, unit
        counter%handle = c_add_counter(trim(name)//c_null_char, trim(unit)//c_null_char)
    end function cube_timers_add_counter

    subroutine cube_timers_count(counter, amount, status)
        type(cube_timers_counter), intent(in) :: counter
        real(c_double), intent(in) :: amount
        integer, intent(out), optional :: status
        call tell(c_count(counter%handle, amount), status)
    end subroutine cube_timers_count

    real(c_double) function or_zero(seconds)
        real(c_double), intent(in), optional :: seconds
        or_zero = 0
        if (present(seconds)) or_zero = seconds
    end function or_zero

    function cube_timers_checkpoints_new(fraction, strict, shortest_gap, longest_gap, deadline) &
        result(checkpoints)
        real(c_double), intent(in) :: fraction
        logical, intent(in), optional :: strict
        real(c_double), intent(in), optional :: shortest_gap, longest_gap, deadline
        type(cube_timers_checkpoints) :: checkpoints
        integer(c_int) :: is_strict
        is_strict = 0
        if (present(strict)) is_strict = merge(1, 0, strict)
        checkpoints%handle = c_checkpoints_new(fraction, is_strict, or_zero(shortest_gap), &
            or_zero(longest_gap), or_zero(deadline))
    end function cube_timers_checkpoints_new

    logical function cube_timers_checkpoint_due(checkpoints)
        type(cube_timers_checkpoints), intent(in) :: checkpoints
        cube_timers_checkpoint_due = c_checkpoint_due(checkpoints%handle) /= 0
    end function cube_timers_checkpoint_due

    subroutine cube_timers_checkpoint_begin(checkpoints, status)
        type(cube_timers_checkpoints), intent(in) :: checkpoints
        integer, intent(out), optional :: status
        call tell(c_checkpoint_begin(checkpoints%handle), status)
    end subroutine cube_timers_checkpoint_begin

    subroutine cube_timers_checkpoint_end(checkpoints, status)
        type(cube_timers_checkpoints), intent(in) :: checkpoints
        integer, intent(out), optional :: status
        call tell(c_checkpoint_end(checkpoints%handle), status)
    end subroutine cube_timers_checkpoint_end

    subroutine cube_timers_checkpoints_free(checkpoints)
        type(cube_timers_checkpoints), intent(inout) :: checkpoints
        call c_checkpoints_free(checkpoints%handle)
        checkpoints%handle = c_null_ptr
    end subroutine cube_timers_checkpoints_free
end module cube_timers
