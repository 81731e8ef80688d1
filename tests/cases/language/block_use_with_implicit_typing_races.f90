! A name that a BLOCK gets by USE is the module's variable, under implicit typing too.
module scratch
  integer :: last
end module
program p
  integer :: a(200000)
  do i = 1, 200000
    block
      use scratch
      last = mod(i, 7)
      a(i) = slow(i)
      a(i) = last
    end block
  end do
  print *, sum(a)
contains
  real function slow(i)
    slow = sin(real(i))**3.3
  end function
end program
