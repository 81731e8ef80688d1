! What a normal form writes keeps the kind of an index, and asks for no bound that an array lacks or may not have.
module forms
  real, allocatable :: u(:, :)
contains
  subroutine wide_index_peeled(n, m, a, c)
    integer :: n, m, i, k
    integer(8) :: j
    real :: a(n, m), c(n, m)
    if (m < 1) return
    do i = 1, n
      do j = 1, m
        if (j == m) then
          do k = 1, n
            c(k, j) = c(k, j) + ishft(j, 33)/2_8**33 + a(i, j)
          end do
        else
          do k = 1, n
            c(k, j) = c(k, j) + a(k, j)*a(i, j)
          end do
        end if
      end do
    end do
  end subroutine

  real function picked(n, x, rows, i)
    integer :: n, rows(n), i
    real :: x(n)
    picked = x(rows(i))
  end function

  subroutine vector_of_assumed_size(n, a, w, rows)
    integer :: n, rows(n), i, j
    real :: a(n, n), w(*)
    do i = 1, n
      do j = 1, n
        a(i, j) = a(i, j) + picked(n, w(1), rows, i)
      end do
    end do
  end subroutine

  subroutine update(y, x, t)
    real :: y(:), x(:), t
    integer :: i
    do i = 1, size(y)
      y(i) = y(i) - aint(x(i)*t/(1 + abs(x(i)*t)/2))
    end do
  end subroutine

  subroutine factor_with_guessed_bounds(n)
    integer :: n, j, k
    do k = 1, n
      if (u(k, k) == 77) return
      do j = k + 1, n
        call update(u(k + 1:n, j), u(k + 1:n, k), u(k, j))
      end do
    end do
  end subroutine
end module

program kinds_and_bounds_of_normal_forms
  use forms
  real :: a(400) = 2, c(400) = 1
  integer :: rows(20) = 3, n
  n = 20 - command_argument_count()
  call wide_index_peeled(n, n, a, c)
  call vector_of_assumed_size(n, a, c, rows)
  allocate (u(n, n), source=3.0)
  call factor_with_guessed_bounds(n)
  print *, sum(a), sum(c), sum(u)
end program
