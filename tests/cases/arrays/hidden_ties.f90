! What ties the elements of array statements together without showing in their text.
module hidden
  implicit none
  integer, allocatable :: kept(:)
  type handle
    integer, pointer :: p(:)
  end type
contains
  elemental integer function plus_size(x)
    integer, intent(in) :: x
    plus_size = x
    if (allocated(kept)) plus_size = x + size(kept)
  end function

  subroutine function_asks_for_the_target(b)
    integer, intent(in) :: b(:)
    kept = plus_size(b)
    print *, kept
  end subroutine

  subroutine unstored_value_asks_for_a_later_target(a, b, d, n)
    integer :: n, a(n), b(n - 1), d(n - 1), t(n)
    integer, allocatable :: c(:)
    t = merge(a, -a, allocated(c))
    b = t(2:n) - t(1:n - 1)
    c = a(2:n)*2
    d = t(2:n)
    print *, b, c, d
  end subroutine

  subroutine pointers_of_two_records(z)
    integer, target :: z(:)
    type(handle) :: h(2)
    h(1)%p => z
    h(2)%p => z
    h(1)%p = cshift(h(2)%p, -1)
    print *, z
  end subroutine

  subroutine offset_under_a_mask(a, mask, n, zero)
    integer :: n, a(n), zero, i
    logical :: mask(n)
    forall (i = 1:n, mask(i)) a(i + n/zero) = i
    print *, a
  end subroutine

  subroutine second_run_reads_the_first(a, b, lengths, m, never)
    integer :: a(9), b(9), t(9), lengths(2), m, n, run
    logical :: never
    do run = 1, 2
      n = lengths(run)
      if (never) a(1:n) = b(1:m)
      t(1:n) = a(1:n)*2
      b(1:m) = t(1:m) + b(1:m)
    end do
    print *, b
  end subroutine
end module

program hidden_ties
  use hidden
  implicit none
  integer :: a(9) = [1, 4, 9, 16, 25, 36, 49, 64, 81], b(9) = 1, d(8), zero
  logical :: mask(9) = .false.
  zero = command_argument_count()
  call function_asks_for_the_target(a(1:3))
  call function_asks_for_the_target(a(1:5))
  call unstored_value_asks_for_a_later_target(a, b, d, 9 + zero)
  call pointers_of_two_records(a)
  call second_run_reads_the_first(a, b, [9, 5], 9 + zero, zero > 0)
  call offset_under_a_mask(a, mask, 9, zero)
end program
