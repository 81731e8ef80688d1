! An allocatable takes the lower bounds of a whole array that is assigned to it. A section of that array starts at 1.
module handed
  type particle
    real :: v(0:2)
    real, allocatable :: kept(:)
  end type
  real, allocatable :: w(:)
contains
  subroutine from_components(n, a, p)
    integer :: n, i, j
    real :: a(n, n)
    type(particle) :: p(n)
    real, allocatable :: row(:)
    do j = 1, n
      do i = 1, n
        row = p(i)%v
        a(i, j) = a(i, j) + 2*row(1) + sum(p(i)%v)
      end do
    end do
    do j = 1, n
      do i = 1, n
        p(i)%kept = p(i)%v
        a(i, j) = a(i, j) + p(i)%kept(1) + sum(p(i)%v)
      end do
    end do
  end subroutine

  subroutine add_sums(q, n, x)
    integer :: n, i, l
    real :: q(0:n), x(n)
    w = q
    do i = 1, n
      do l = 1, n
        x(i) = x(i) + w(l)
      end do
    end do
  end subroutine

  subroutine from_a_dummy(n, a, values)
    integer :: n, j
    real :: a(n, n), values(200)
    do j = 1, n
      call add_sums(values(3:), n, a(:, j))
    end do
  end subroutine
end module

program bounds_handed_to_an_allocatable
  use handed
  real :: a(400) = 1, values(200)
  type(particle) :: p(20)
  integer :: n, i
  n = 20 - command_argument_count()
  values = [(i, i=1, 200)]
  do i = 1, n
    p(i)%v = [i, 2*i, 3*i]
  end do
  call from_components(n, a, p)
  print *, sum(a)
  call from_a_dummy(n, a, values)
  print *, sum(a)
end program
