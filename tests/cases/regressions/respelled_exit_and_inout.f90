! A nest in its normal form keeps what follows an IF that is left by EXIT, and a variable for an INTENT(INOUT) dummy.
module nests
contains
  real function weight(k)
    integer, intent(inout) :: k
    select case (k)
    case (1)
      weight = 2
    case default
      weight = 3
    end select
  end function

  subroutine left_by_exit(n, a, b)
    integer :: n, i, j
    real :: a(n*n), b(n*n)
    do i = 1, n
      do j = 1, n
        check: if (b(i + (j - 1)*n) > 1) then
          cycle
        else
          if (b(i + (j - 1)*n) > 0) exit check
          a(i + (j - 1)*n) = 5
        end if check
        a(i + (j - 1)*n) = a(i + (j - 1)*n)*2
      end do
    end do
  end subroutine

  subroutine offset_as_an_argument(n, a, b)
    integer :: n, i, j, ld
    real :: a(*), b(n, n)
    ld = n*2
    do i = 1, n
      do j = 1, n
        a(i + (j - 1)*ld) = b(i, j) + weight(ld)
      end do
    end do
  end subroutine
end module

program respelled_exit_and_inout
  use nests
  real :: a(900) = 1, b(900)
  integer :: i, n
  n = 20 + command_argument_count()
  do i = 1, 900
    b(i) = mod(i, 3)
  end do
  call left_by_exit(n, a, b)
  print *, sum(a)
  call offset_as_an_argument(n, a, b)
  print *, sum(a)
end program
