module shapes
  implicit none
  type base
    integer :: n
    integer :: v(30)
  end type
  type, extends(base) :: child
    integer :: w(30)
  end type
  type holder
    integer :: n, row(30)
    integer, allocatable :: a(:)
  end type
  type state
    integer, pointer :: heat(:)
  end type
  type(holder) :: global
contains
  subroutine fill(self)
    class(base), intent(inout) :: self
    integer :: i
    select type (s => self)
    type is (child)
      ! expect: parallel
      do i = 1, s%n
        s%w(i) = s%v(i) + i
      end do
      ! expect: serial
      do i = 2, s%n
        s%v(i) = self%v(i-1) + 1
      end do
      ! expect: serial
      do i = 2, s%n
        s%v(i) = s%base%v(i-1) + 2
      end do
    end select
    select type (self)
    class is (child)
      ! expect: parallel
      do i = 1, self%n
        self%w(i) = 2*self%w(i)
      end do
    end select
  end subroutine
  subroutine shift(h, x)
    type(holder), intent(inout), target :: h
    integer, intent(inout), target :: x(:)
    integer :: i
    ! expect: serial
    do i = 2, 30
      x(i) = h%row(i-1) + 1
    end do
  end subroutine
  subroutine lengthen()
    global%n = global%n + 1
    global%a = [global%a, global%n]
  end subroutine
end module
program components_under_other_names
  use shapes
  implicit none
  type(child) :: c
  type(holder), target :: h
  type(holder), pointer :: p
  type(holder) :: t
  type(state) :: s(8)
  integer :: i, k, out(30)
  c%n = 30; c%v = 1; out = 0
  call fill(c)
  h%row = 1
  call shift(h, h%row)
  p => h
  h%n = 0
  p%n = 1
  ! expect: serial
  do i = 2, 29
    out(i + h%n) = out(i) + 1
  end do
  ! expect: serial
  do i = 2, 30
    p%row(i) = h%row(i-1) + 3
  end do
  global%n = 0; global%a = [integer ::]
  ! expect: serial
  do i = 1, 30
    call lengthen()
    out(i) = out(i) + size(global%a)
  end do
  t%n = 0
  h%n = 1
  t = h
  ! expect: serial
  do i = 2, 29
    out(i + t%n) = out(i) + 1
  end do
  associate (m => i)
    do i = 1, 30
      out(m) = out(m) + 1
    end do
  end associate
  do k = 1, 8
    allocate(s(k)%heat(5), source=k)
  end do
  !$telaio independent(s%heat)
  do k = 1, 8
    s(k)%heat(2) = s(k)%heat(1) + 1
  end do
  !$telaio private(t%row)
  do i = 1, 30
    t%row(mod(i*i, 7) + 1) = i
    out(i) = out(i) + t%row(mod(i*i, 7) + 1)
  end do
  print *, c, h%row, out, s(8)%heat
end program
