module m
integer w(10)
contains
subroutine wk(i,x)
integer x
w=i
x=sum(w)
end subroutine
subroutine sz()
character(w(1)) t
print *,len(t)
end subroutine
end module
program p
use m
integer a(50)
do i=1,50
call wk(i,a(i))
end do
call sz
print *,sum(a)
end
