! An associate name keeps the target that its pointer had.
program p
  implicit none
  integer, parameter :: n = 200000
  integer, target :: store(n + 1)
  integer, pointer :: cur(:)
  integer :: i
  store = 1
  cur => store(1:n)
  associate (old => cur)
    cur => store(2:n + 1)
    ! expect: serial
    do i = 1, n
      cur(i) = mod(old(i) + i, 1000)
    end do
  end associate
  print *, sum(store)
end program
