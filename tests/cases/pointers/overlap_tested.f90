! The same loops get arrays that are apart, overlap in part, run backwards, are empty or are not associated.
module shifts
  implicit none
  type pair
    integer, pointer :: to(:,:), from(:,:)
  end type
contains
  subroutine shift(p, q, unused, n)
    integer, pointer :: p(:), q(:), unused(:)
    integer :: n, i
    ! expect: serial
    do i = 1, n
      p(i) = q(i) + 1
      if (n < 0) p(i) = unused(i)
    end do
  end subroutine
  subroutine shift_targets(p, q)
    integer, target :: p(:), q(:)
    integer :: i
    ! expect: serial
    do i = 1, size(q)
      p(i) = q(i) + 1
    end do
  end subroutine
  subroutine shift_parts(x, n)
    type(pair) :: x
    integer :: n, i, j
    associate (to => x%to)
      ! expect: serial
      do j = 1, n
        do i = 1, 3
          to(i,j) = x%from(i,j) + 1
        end do
      end do
    end associate
  end subroutine
end module
program overlap_tested
  use shifts
  implicit none
  integer, target :: a(200), b(3,200), c(1)
  integer, pointer :: p(:), q(:), r(:)
  type(pair) :: x
  integer :: k
  do k = 0, 41
    a = 0; b = 0; r => c
    p => a(61+k:100+k); q => a(61:100); call shift(p, q, r, 40)
    p => a(100+k:61+k:-1); call shift(p, q, r, 40)
    call shift_targets(a(100-k:61-k:-1), a(100:61:-1))
    x%to => b(3:1:-1, 1+k:); x%from => b(:, 1:40); call shift_parts(x, 40)
    nullify(r); call shift(p, q, r, 40)
    p => a(5:4); call shift(p, r, r, 0)
    call shift_targets(a(5:4), a(9:2))
    print *, sum(a*a), sum(b*b)
  end do
end program
