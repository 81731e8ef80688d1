! gfortran computes the new strings in a temporary of the procedure, which threads would share.
program shared_strings_temporary
  implicit none
  type words
    character(:), allocatable :: s(:)
  end type
  type(words) :: b(3000), c(3000)
  integer :: i
  do i = 1, size(b)
    allocate (character(mod(i, 9)) :: b(i)%s(2))
    b(i)%s(:) = 'a'
  end do
  ! expect: serial
  do i = 1, size(b)
    b(i)%s = b(i)%s // 'z'
  end do
  ! expect: parallel
  do i = 1, size(b)
    c(i)%s = b(i)%s
  end do
  print *, sum([(len(c(i)%s), i = 1, size(c))])
end program
