! A SAVE must not make a race, through recursion either.
module m
contains
  function heavy(k) result(r)
    integer :: k, r
    integer :: w(400000)
    w = k
    r = sum(w)/400000
  end function
  recursive function walk(k, depth) result(r)
    integer :: k, depth, r
    if (depth == 0) then
      r = heavy(k)
    else
      r = walk(k, depth - 1) + 1
    end if
  end function
end module
program p
  use m
  implicit none
  integer :: i, a(2000)
  do i = 1, 2000
    a(i) = walk(i, 2)
  end do
  print *, sum(a)
end program
