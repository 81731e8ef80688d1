! A loop for each kind of statement and expression for which a compiler makes variables of its own.
module kinds_of_call
  implicit none
  type base
    integer :: k = 1
  contains
    procedure :: get
  end type
  type, extends(base) :: wider
    integer :: other = 2
  end type
  type box
    integer, allocatable :: v(:)
    character(:), allocatable :: s, list(:)
  end type
  type holder
    class(base), allocatable :: object
  end type
contains
  integer function get(x)
    class(base), intent(in) :: x
    get = x%k
  end function
  pure function text(k)
    integer, intent(in) :: k
    character(k) :: text
    text = repeat('x', k)
  end function
  function grown_text(k)
    integer, intent(in) :: k
    character(:), allocatable :: grown_text
    grown_text = text(k)
  end function
  pure function row(k)
    integer, intent(in) :: k
    integer :: row(k)
    row = k
  end function
  pure function grown_row(k)
    integer, intent(in) :: k
    integer, allocatable :: grown_row(:)
    grown_row = row(k)
  end function
  integer function given(k, more, v)
    integer, value :: k
    integer, optional, value :: more
    integer, optional, intent(in) :: v(3)
    given = k
    if (present(more)) given = given + more
    if (present(v)) given = given + v(3)
  end function
  integer function any_type(x)
    class(*), intent(in) :: x
    any_type = 0
    select type (own => x)
    type is (character(*))
      any_type = len(own)
    end select
  end function
  integer function any_rank(v)
    class(base), intent(in) :: v(..)
    any_rank = size(v)
  end function
  integer function letters(c)
    character(*), intent(in) :: c(:)
    letters = len(c)*size(c)
  end function
  subroutine mark(v, k)
    type(base) :: v(:)
    integer, intent(in) :: k
    v(k)%k = k
  end subroutine
  subroutine pick(k, *)
    integer, intent(in) :: k
    if (mod(k, 2) == 0) return 1
  end subroutine
end module

program constructs
  use kinds_of_call
  implicit none
  integer, parameter :: n = 24
  integer :: a(n), b(6, n), i, j, k, twice
  real :: x(3, 3)
  character(40) :: s, line(n)
  type(box) :: boxes(n)
  type(holder) :: holders(n)
  type(wider) :: records(n)
  class(base), allocatable :: objects(:)
  procedure(row), pointer :: chosen
  twice(j) = 2*j + len(text(j))
  a = 0
  b = 1
  x = 1
  s = 'abcdefghij'
  chosen => row
  allocate (wider :: objects(n))
  do i = 1, n
    allocate (wider :: holders(i)%object)
    boxes(i)%list = ['a', 'b']
  end do
  do i = 1, n
    select case (trim(s(i:i)))
    case ('b':'e')
      a(i) = 1
    end select
  end do
  do i = 1, n
    select type (object => holders(i)%object)
    type is (wider)
      a(i) = a(i) + object%other + object%get()
    end select
  end do
  do i = 1, n
    associate (part => b(:mod(i, 5), i), values => row(i), start => s(:i))
      a(i) = a(i) + sum(part) + size(values) + len(start)
    end associate
  end do
  do i = 1, n
    a(i) = a(i) + twice(twice(i)) + mod(i, 3)*mod(i, 3)
  end do
  do i = 1, n
    a(i) = a(i) + sum([(j*i, j = 1, i), grown_row(i)]) + letters([s(:i), text(i)]) + sum(chosen(i))
  end do
  do i = 1, n
    a(i) = a(i) + len(grown_text(i))
  end do
  do i = 1, n
    forall (k = 1:5, b(k, i) > 0) b(k + 1, i) = b(k, i) + i
    where (mod(b(:, i), 2) == 0)
      b(:, i) = b(6:1:-1, i)
    elsewhere
      b(:, i) = 0
    end where
  end do
  do i = 1, n
    do concurrent (k = 1:6, k /= i)
      b(k, i) = b(k, i) + k
    end do
    do j = 6, 1, -i
      b(j, i) = b(j, i) + 1
    end do
  end do
  do i = 1, n
    j = 0
    write (line(i), '(4i4)') i, (j*i, j = 1, 3)
  end do
  do i = 1, n
    a(i) = a(i) + get(base(i)) + any_type(text(i)) + any_rank(records(:i)) + any_rank(objects(:i))
  end do
  do i = 1, n
    call mark(objects, i)
  end do
  do i = 1, n
    a(i) = a(i) + given(i) + given(i, i, b(::2, i))
  end do
  do i = 1, n
    go to (10, 20), mod(i, 3)
    call pick(i, *20)
10  a(i) = a(i) + 1
20  continue
  end do
  do i = 1, n
    boxes(i)%v = row(i)
    boxes(i)%v = [boxes(i)%v, i]
    boxes(i)%s = text(i)
    boxes(i)%s = boxes(i)%s // 'z'
  end do
  do i = 1, n
    boxes(i)%list = boxes(i)%list // 'z'
  end do
  do i = 1, n
    block
      character(i) :: own
      integer, allocatable :: w(:)
      type(box) :: held
      own = s
      w = row(i)
      held%v = w
      a(i) = a(i) + len_trim(own) + sum(held%v)
    end block
  end do
  do i = 1, n
    block
      character(i) :: own(n)
      own = s
      a(i) = a(i) + letters(own)
    end block
  end do
  do i = 1, n
    a(i) = a(i) + int(sum(matmul(x*i, transpose(x)))) + sum(maxloc(x)) + sum(eoshift(b(:, i), i))
  end do
  print *, sum(a), sum(b), sum(len_trim(line)), sum(objects%k), size(boxes(n)%v), boxes(n)%s, boxes(n)%list
end program
