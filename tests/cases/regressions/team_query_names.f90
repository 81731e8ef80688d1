! The OpenMP library's function needs an interface in one routine, and its name is an inner variable in the other.
module strict
  implicit none (type, external)
contains
  subroutine first(a, n)
    integer :: n, a(n), i
    do i = 1, n
      a(i) = mod(3*a(i) + i, 1001)
    end do
  end subroutine
end module
module loose
contains
  subroutine second(a, n)
    integer :: a(n)
    do i = 1, n
      a(i) = mod(5*a(i) + i, 1001)
    end do
    call mark
  contains
    subroutine mark
      omp_get_level = 3.5
      a(1) = int(omp_get_level)
    end subroutine
  end subroutine
end module
program team_query_names
  use strict
  use loose
  implicit none
  integer :: a(2000,64), j
  a = 1
  do j = 1, 64
    call first(a(:,j), 2000)
    call second(a(:,j), 2000)
  end do
  call first(a, 2000*64)
  call second(a, 2000*64)
  print *, sum(a)
end program
