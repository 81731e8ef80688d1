! Blocks whose sizes are known only at run time. Each loop runs with blocks that fit, and with blocks that overlap.
module grid
  implicit none
  integer :: it, jt, kt
  integer, allocatable :: flux(:,:), u(:,:,:,:), part(:,:), never(:,:)
  type holder
    integer, allocatable :: a(:,:,:)
  end type
contains
  subroutine update(n, g)
    integer :: n, j, mu
    type(holder) :: g
    ! expect: threaded
    do j = 1, n
      call sweep(flux(1,j), j)
    end do
    ! expect: threaded
    do j = 1, n
      call open_ended(flux(1,j), j)
    end do
    ! expect: threaded
    do j = 1, n
      do mu = 1, 2
        call turn(u(1,1,mu,j), j)
        u(1,1,mu,j) = u(1,1,mu,j) + mu
        call triple(u(1,1,mu,j), j)
      end do
    end do
    ! expect: threaded
    do j = 1, n
      call triple(part(3,j), j)
      part(1,j) = part(1,j) + part(3,j)
    end do
    ! expect: threaded
    do j = 1, n
      call turn(g%a(1,1,j), j)
    end do
    ! expect: threaded
    do j = 1, n - 12
      call triple(never(1,j), j)
    end do
    ! expect: serial
    do j = 2, n
      call sweep(flux(1,j), flux(1,j-1))
    end do
  end subroutine
end module

program blocks_that_must_fit
  use grid
  implicit none
  type(holder) :: g
  integer :: n, short
  n = 12 + command_argument_count()
  it = n/4; jt = n/6; kt = n/3
  do short = 0, 2
    allocate(flux(short/2:it*jt*kt - 1 + min(1, 2 - short) - mod(short, 2), n + 1), source=1)
    allocate(u(3 - mod(short, 2), 1 - short/2:3 - short/2, 2, n + 1), part(5 - short, n + 1), source=2)
    allocate(g%a(3, 3 - short, n + 2), source=3)
    call update(n, g)
    call by_use(n)
    call adjustable(g%a, 3, 3 - short, n)
    print *, flux, u, part, g%a
    deallocate(flux, u, part, g%a)
  end do
end program

subroutine by_use(n)
  use grid, only: flux
  implicit none
  integer :: n, j
  ! expect: threaded
  do j = 1, n
    call sweep(flux(1,j), j)
  end do
  ! expect: serial
  do j = 1, n
    call sweep_and_resize(flux(1,j), j)
  end do
end subroutine

subroutine sweep_and_resize(f, k)
  use grid, only: kt
  implicit none
  integer :: f(*), k
  call sweep(f, k)
  kt = 4 - mod(k, 2)
end subroutine

subroutine adjustable(a, rows, columns, n)
  implicit none
  integer :: rows, columns, n, a(rows,columns,*), j
  ! expect: threaded
  do j = 1, n
    call turn(a(1,1,j), j)
  end do
end subroutine

subroutine sweep(f, k)
  use grid, only: it, jt, kt
  implicit none
  integer :: f(it,jt,kt), k
  f = mod(3*f + sum(f) + k, 101)
end subroutine

subroutine open_ended(f, k)
  use grid, only: it, jt, kt
  implicit none
  integer :: f(it,jt,*), k, l
  do l = 1, kt
    f(:,:,l) = mod(3*f(:,:,l) + k, 101)
  end do
end subroutine

subroutine turn(a, k)
  implicit none
  integer :: a(3,3), k
  a = mod(3*transpose(a) + sum(a) + k, 101)
end subroutine

subroutine triple(v, k)
  implicit none
  integer :: v(3), k
  v = mod(3*v + sum(v) + k, 101)
end subroutine
