! ASSOCIATED(p, t) compares addresses, so t cannot be private: prints 500500.
program p
  integer, target :: t
  integer, pointer :: q
  integer :: a(1000), i
  q => t
  a = 0
  do i = 1, 1000
    t = i
    if (associated(q, t)) a(i) = t
  end do
  print *, sum(a)
end
