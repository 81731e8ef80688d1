! Overlap through SELECT TYPE, ASSOCIATE, array statements, records and the pointer argument of a host.
module m
  implicit none
  type base
  end type
  type, extends(base) :: t2
    integer, pointer :: a(:), b(:)
  end type
  type rec
    integer :: n
    real :: x
    real, allocatable :: v(:)
  end type
  integer, pointer :: g(:), h(:)
contains
  subroutine st(x)
    class(base) :: x
    integer :: i
    select type (y => x)
    type is (t2)
      do i = 1, 40
        y%a(i) = y%b(i) + 1
      end do
    end select
    select type (x)
    class is (t2)
      do i = 1, 40
        x%a(i) = x%b(i) + 1
      end do
    end select
  end subroutine
  subroutine arr(p, q)
    integer, pointer :: p(:), q(:)
    p = q + 1
    p(2:40) = q(1:39)*2 + p(1:39)
    where (q > 3) p = q
    p = mod(p, 100)
  end subroutine
  subroutine vec(p, q, idx)
    integer, pointer :: p(:), q(:)
    integer :: idx(40), i
    associate (z => q(idx))
      do i = 1, 40
        p(i) = z(i) + 1
      end do
    end associate
    do i = 1, 40
      associate (z => q(i:i), w => p(i))
        w = z(1) + 1
      end associate
    end do
  end subroutine
  subroutine tgt(r, p)
    class(rec), target :: r
    real, pointer :: p(:)
    integer :: i
    do i = 2, r%n
      p(i) = r%v(i-1) + r%x
    end do
  end subroutine
  subroutine scal(p, s)
    integer, pointer :: p(:), s
    integer :: i
    do i = 1, 40
      p(i) = s + 1
    end do
  end subroutine
  subroutine comp(p, q)
    real, pointer :: p(:), q(:)
    integer :: i
    !$telaio assume(size(p) > 3)
    do i = 1, 40
      p(i) = q(i) + 1
    end do
  end subroutine
  subroutine host(d)
    integer, pointer :: d(:)
    call inner
  contains
    subroutine inner
      integer :: i
      allocate(g(40), h(40), source=1)
      call sib
      do i = 2, 40
        g(i) = h(i-1) + 1
      end do
    end subroutine
    subroutine sib
      d => h
    end subroutine
  end subroutine
end module
program overlap_under_other_names
  use m
  implicit none
  type pt
    real :: x, y
  end type
  integer, target :: a(100)
  type(t2) :: x
  type(rec), target :: r
  type(pt), target :: ps(100)
  complex, target :: z(100)
  integer, pointer :: p(:), q(:), s
  real, pointer :: u(:), v(:)
  integer :: i, k
  do k = 0, 45, 3
    a = [(i, i=1,100)]
    x%a => a(1+k:40+k); x%b => a(1:40); call st(x); print *, sum(a*[(i,i=1,100)])
    p => x%a; q => x%b; call arr(p, q); print *, sum(a*[(i,i=1,100)])
    s => a(20); call scal(p, s); print *, sum(a*[(i,i=1,100)])
    if (k > 40) call vec(p, q, [(41-i, i=1,40)])
    ps = pt(1,2); u => ps(1+k:40+k)%x; v => ps(1:40)%x; call comp(u, v); print *, int(sum(ps%x))
  end do
  r%n = 40; r%x = 1; allocate(r%v(40), source=1.); u => r%v; call tgt(r, u); print *, int(sum(r%v))
  allocate(u(40)); call tgt(r, u); print *, int(sum(u(2:)))
  call host(g); print *, sum(g)
end program
