! What the executor covers of the language. Model-written.
module shapes
  use iso_fortran_env, only: dp => real64, int64
  implicit none
  real(dp), parameter :: pi = acos(-1.0_dp), weights(0:2) = [1, 2, 1]/4.0_dp
  character(len=6), parameter :: unit_name = 'it''s'
  type, abstract :: shape
    character(:), allocatable :: name
    integer :: id = 7
  contains
    procedure(measure), deferred :: area
    procedure :: scale_by_integer, scale_by_real
    generic :: grow => scale_by_integer, scale_by_real
  end type
  abstract interface
    real(dp) function measure(self)
      import
      class(shape), intent(in) :: self
    end function
    real function curve(x)
      real, intent(in) :: x
    end function
  end interface
  type, extends(shape) :: circle
    real(dp) :: r = 1
  contains
    procedure :: area => circle_area
  end type
  type, extends(circle) :: ring
    real(dp) :: hole = 0.5_dp
  contains
    procedure :: area => ring_area
  end type
  type :: box
    class(shape), allocatable :: it
  end type
  type :: vector
    real :: x = 0, y = 0
    procedure(curve), pointer, nopass :: f => null()
  contains
    procedure, pass(v) :: stretched
    generic :: operator(*) => stretched
  end type
  type :: node
    integer :: value
    type(node), pointer :: next => null()
  end type
  type(vector), parameter :: east = vector(1, 0)
  type(node), pointer :: head => null()
  interface operator(+)
    module procedure added
  end interface
  interface assignment(=)
    module procedure from_complex
  end interface
  interface vector
    module procedure diagonal
  end interface
  interface width
    module procedure narrow, wide
  end interface
contains
  real(dp) function circle_area(self)
    class(circle), intent(in) :: self
    circle_area = pi*self%r**2
  end function
  real(dp) function ring_area(self)
    class(ring), intent(in) :: self
    ring_area = self%circle%area() - pi*self%hole**2
  end function
  subroutine scale_by_integer(self, by)
    class(shape), intent(inout) :: self
    integer, intent(in) :: by
    self%id = self%id*by
  end subroutine
  subroutine scale_by_real(self, by)
    class(shape), intent(inout) :: self
    real, intent(in) :: by
    select type (self)
    class is (circle)
      self%r = self%r*by
    end select
  end subroutine
  elemental type(vector) function added(a, b)
    type(vector), intent(in) :: a, b
    added = vector(a%x + b%x, a%y + b%y)
  end function
  type(vector) function stretched(by, v)
    real, intent(in) :: by
    class(vector), intent(in) :: v
    stretched = vector(y=by*v%y, x=by*v%x)
  end function
  type(vector) function diagonal(n)
    integer(int64), intent(in) :: n
    diagonal = vector(real(n), real(n))
  end function
  subroutine from_complex(v, z)
    type(vector), intent(out) :: v
    complex, intent(in) :: z
    v%x = z%re
    if (aimag(z) > 0) v%y = aimag(z)
  end subroutine
  integer function narrow(n)
    integer, intent(in) :: n
    narrow = bit_size(n)
  end function
  integer function wide(n)
    integer(int64), intent(in) :: n
    wide = int(bit_size(n))
  end function
  real function square(x)
    real, intent(in) :: x
    square = x*x
  end function
  subroutine push(value)
    integer, intent(in) :: value
    type(node), pointer :: new
    allocate(new)
    new = node(value, head)
    head => new
  end subroutine
  function shout(text) result(loud)
    character(*), intent(in) :: text
    character(len=len(text) + 1) :: loud
    integer :: k
    loud = text//'!'
    do k = 1, len(text)
      if (text(k:k) >= 'a' .and. text(k:k) <= 'z') loud(k:k) = achar(iachar(text(k:k)) - 32)
    end do
  end function
  subroutine extend(list, value, times)
    integer, allocatable, intent(inout) :: list(:)
    integer, intent(in) :: value
    integer, intent(in), optional :: times
    integer, allocatable :: longer(:)
    if (.not. allocated(list)) allocate(list(0))
    longer = [list, value]
    if (present(times)) longer = [longer, spread(value, 1, times - 1)]
    call move_alloc(longer, list)
  end subroutine
  subroutine double(n, x)
    integer, intent(in) :: n
    real, intent(inout) :: x(n)
    x = 2*x
  end subroutine
end module

program language
  use shapes, disc => circle
  implicit none
  call objects
  call pointers
  call characters
  call numbers
  call arrays
contains
  subroutine objects
    type(box) :: boxes(2), copy
    type(vector) :: v, row(3)
    class(*), allocatable :: thing
    integer :: k
    allocate(disc :: boxes(1)%it)
    allocate(boxes(2)%it, source=ring(name='ring', r=2))
    boxes(1)%it%name = 'disc'
    copy = boxes(2)
    call boxes(2)%it%grow(1.5)
    call boxes(1)%it%grow(by=3)
    do k = 1, 2
      print *, boxes(k)%it%name, boxes(k)%it%area(), boxes(k)%it%id, same_type_as(boxes(k)%it, copy%it)
      select type (it => boxes(k)%it)
      type is (ring)
        print *, it%hole, copy%it%area()
      class default
        print *, 'plain'
      end select
    end do
    v = (3.0, 4.0)
    row = [east, 2.0*v, vector(5_int64)] + v
    v = (1.0, -1.0)
    call double(3, row%y)
    print *, row%x, row%y, v%x, v%y, width(k), width(k + 1_int64)
    v%f => square
    print *, v%f(3.0), associated(v%f, square), associated(row(1)%f)
    thing = 2.5_dp
    select type (thing)
    type is (real)
      print *, 'single'
    type is (real(dp))
      print *, thing
    end select
  end subroutine
  subroutine pointers
    real, target :: a(12)
    real, pointer :: p(:), grid(:,:)
    type(node), pointer :: at
    procedure(curve), pointer :: g
    integer, allocatable :: list(:), absent
    integer :: k
    interface
      integer function less(b, a)
        integer, intent(in) :: b, a
      end function
    end interface
    a = [(k, k = 1, 12)]
    p => a(2::3)
    grid(0:2,1:4) => a
    p = -p
    print *, grid(1,:), associated(p, a(2:11:3)), associated(p, a), lbound(grid), is_contiguous(p)
    p(5:) => grid(:,4)
    print *, p(6), ubound(p)
    nullify(p)
    do k = 1, 3
      call push(k*k)
    end do
    at => head
    do while (associated(at))
      call extend(list, at%value, absent)
      at => at%next
    end do
    call extend(list, 0, times=2)
    g => square
    print *, list, associated(p), g(2.0), less(a=1, b=5)
  end subroutine
  subroutine characters
    character(8) :: word, pair(2) = ['ab', 'cd']
    character(:), allocatable :: line
    character(40) :: record
    word = 'fortran'
    word(2:3) = word(1:2)
    line = trim(word)//'-'//repeat('x', 2)//pair(2)(2:2)
    print *, shout(line), len(line), len(unit_name), trim(unit_name), index(line, 'f', back=.true.), scan(line, '-')
    print *, verify('  a', ' '), len_trim(adjustr(word)), 'ab' == pair(1), lgt(pair(2), pair(1)), pair(:)(1:1)//' '
    write (record, '(a, i4.3, 2(1x, f0.2), ", ", es10.3, l2, i2)') 'n', -7, 0.5, -12.345, 31415.9, .true., 100
    print *, record
    select case (word)
    case ('a':'f')
      print *, 'early'
    case ('ffotran', 'z':)
      print *, 'found'
    end select
  end subroutine
  subroutine numbers
    complex(dp) :: z, w(2)
    integer(int64) :: big
    z = (1.5_dp, -2)
    w = [z**3/conjg(z), exp(z) + sqrt(z)*log(z)]
    w%im = 2*w%im
    print *, w, abs(z), cmplx(1, 2)*2.0, dot_product(w, w), z**z, z == conjg(z), -z, sum(weights), lbound(weights)
    big = ishft(1_int64, 40)
    print *, ishft(-1, -1), ishft(3, 30), ibits(big + 5, 0, 3), popcnt(-1_int64), shifta(-8, 1), leadz(1), -huge(1) - 1
    print *, modulo(-7.5, 2.0), mod(-7, 2), sign(2.0, -0.0), nint(-2.5), 2**(-1), kind(big*2), ishftc(-2, 1)
  end subroutine
  subroutine arrays
    integer :: m(2,3), i, j, order(3) = [3, 1, 2]
    real :: x(4)
    real, allocatable :: y(:), none(:)
    m = reshape([4, 9, 2, 9], [2, 3], pad=[0, 7], order=[2, 1])
    print *, m, maxloc(m), minloc(m, dim=2, mask=m > 0), findloc(m, 9, back=.true.), sum(m, 1), count(m > 3, dim=2)
    print *, cshift(m, [1, -1], 2), eoshift(order, 1, 5), matmul(transpose(m), m), matmul(m, order), pack(m, m > 4)
    m(1,order) = m(2,:)
    forall (i = 1:2, j = 1:2, i /= j) m(i,j) = m(j,i)
    do concurrent (i = 3:1:-1, j = 1:2, i /= j)
      if (i == 3 .and. j == 1) cycle
      m(j,i) = m(j,i) + 10*i
    end do
    x = [4.0, 0.0, -1.0, 9.0]
    where (x > 0)
      x = log(x)
    elsewhere (x < 0)
      x = 1/x
    end where
    allocate(y(-1:2), source=x)
    none = y
    print *, m, x, lbound(none), norm2(x), unpack([1, 2], x > 0, 0), all(m > 0, 1)
    none = y(1:0)
    print *, sum(none*2), maxval(order(2:1)), size(none), minval(none) > 1e30
  end subroutine
end program

integer function less(a, b)
  integer, intent(in) :: a, b
  less = a - b
end function
