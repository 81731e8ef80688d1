! A saved pointer is a cursor only if the next call does not use it; one of a BLOCK needs no clause.
module columns
  implicit none
contains
  subroutine scale(a)
    integer, target :: a(:,:)
    integer, pointer :: p(:) => null()
    integer :: j
    ! expect: parallel
    do j = 1, 40
      p => a(:,j)
      p = p*j
    end do
    ! expect: parallel
    do j = 1, 40
      block
        integer, pointer :: q(:)
        q => a(:,j)
        q(1) = q(2) + 1
      end block
    end do
  end subroutine
  subroutine remember(a)
    integer, target :: a(:,:)
    integer, pointer :: p(:) => null()
    integer :: j
    if (associated(p)) print *, p
    ! expect: serial
    do j = 1, 40
      p => a(:,j)
      p(1) = j
    end do
  end subroutine
end module
program cursor_in_procedure
  use columns
  integer, target :: a(3,40)
  a = 1
  call scale(a); call remember(a); call remember(a)
  print *, a
end program
