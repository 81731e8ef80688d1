module meshes
  implicit none
  type extent
    integer :: n
  end type
  type mesh
    type(extent) :: size
    integer :: last
    integer, allocatable :: a(:,:), b(:,:), v(:)
  end type
  type body
    integer :: x, v(3)
    integer, allocatable :: history(:)
  end type
  type pair
    integer :: first, second
  end type
contains
  subroutine sweep(g)
    class(mesh), intent(inout) :: g
    integer :: i, j
    ! expect: parallel
    do i = 1, g%size%n
      do j = 1, size(g%a, dim=2)
        g%a(i,j) = g%b(i,j) + i*j
      end do
    end do
    ! expect: parallel
    do i = 1, g%size%n
      call bump(g, i)
    end do
    ! expect: serial
    do i = 2, g%size%n
      g%v(i) = before(g, i) + 1
    end do
    ! expect: serial
    do i = 1, g%size%n
      g%v(i) = g%v(i) + g%last
      call remember(g, i)
    end do
    associate (a => g%a, same => g%a, n => g%size%n, half => g%size%n/2)
      ! expect: parallel
      do j = 1, n
        do i = 1, half
          a(i,j) = same(i + half,j)
        end do
      end do
      ! expect: serial
      do j = 2, n
        a(1,j) = same(1,j-1) + 1
      end do
    end associate
  end subroutine
  subroutine bump(g, i)
    type(mesh), intent(inout) :: g
    integer, intent(in) :: i
    g%v(i) = g%v(i) + g%size%n
  end subroutine
  subroutine remember(g, i)
    type(mesh), intent(inout) :: g
    integer, intent(in) :: i
    g%last = i
  end subroutine
  integer function before(g, i)
    type(mesh), intent(in) :: g
    integer, intent(in) :: i
    before = g%v(i-1)
  end function
  subroutine move(p)
    type(body), intent(inout) :: p(:)
    type(pair) :: t
    integer :: k, m
    ! expect: parallel
    do k = 2, size(p)
      associate (q => p(k))
        q%v(1) = p(k-1)%x + p(k-1)%v(2)
      end associate
    end do
    ! expect: serial
    do k = 2, size(p)
      p(k)%x = p(k-1)%x + sum(p(k)%v)
    end do
    ! expect: serial
    do k = 2, size(p)
      p(k)%v(3) = p(k-1)%v(3) + 1
      p(k)%v = 2*p(k)%v
    end do
    ! expect: parallel
    do m = 1, size(p(2)%history)
      p(2)%history(m) = p(1)%history(m) + m
    end do
    associate (u => t%first)
      ! expect: parallel
      do k = 1, size(p)
        u = k
        t%second = u + 1
        p(k)%x = p(k)%x + product_of(t)
      end do
    end associate
    print *, t
  end subroutine
  integer function product_of(t)
    type(pair), intent(in) :: t
    product_of = t%first*t%second
  end function
end module
program components_are_variables
  use meshes
  implicit none
  type(mesh) :: g
  type(body) :: p(9)
  integer :: k
  g%size%n = 20; g%last = 3
  allocate(g%a(20,20), g%b(20,20), g%v(20), source=1)
  call sweep(g)
  do k = 1, 9
    p(k)%x = k; p(k)%v = k
    allocate(p(k)%history(12), source=k)
  end do
  call move(p)
  print *, g%a, g%v, g%last, p%x, p%v(1), p%v(3), p(2)%history
end program
